package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/manual"
	"gdnetlint/rules"
)

func newRulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("rules takes no arguments; `gdnetlint explain RULE` prints one rule")
			}
			_, err := io.WriteString(command.OutOrStdout(), manual.List(rules.All()))
			return err
		},
	}
}

func ruleNames(all []*rules.Rule) []string {
	names := make([]string, len(all))
	for i, rule := range all {
		names[i] = rule.Name
	}
	return names
}

func findRules(all []*rules.Rule, names []string) ([]*rules.Rule, error) {
	known := ruleNames(all)
	var found []*rules.Rule
	for _, name := range names {
		index := slices.Index(known, strings.TrimSpace(name))
		if index < 0 {
			return nil, fmt.Errorf("unknown rule %q%s", name, cmp.Or(didYouMean(name, known), "; `gdnetlint rules` lists them"))
		}
		found = append(found, all[index])
	}
	return found, nil
}

// selectRules applies --only, then --disable.
func selectRules(only, disable []string) ([]*rules.Rule, error) {
	all := rules.All()
	wanted, err := findRules(all, only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	unwanted, err := findRules(all, disable)
	if err != nil {
		return nil, fmt.Errorf("--disable: %w", err)
	}
	selected := slices.DeleteFunc(slices.Clone(all), func(rule *rules.Rule) bool {
		return len(wanted) > 0 && !slices.Contains(wanted, rule) || slices.Contains(unwanted, rule)
	})
	if len(selected) == 0 && len(unwanted) > 0 {
		return nil, errors.New("--disable leaves no rule to run")
	}
	return selected, nil
}
