package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gdnetlint/internal/config"
	"gdnetlint/internal/playrules"
	"gdnetlint/rules"
)

// addCompletions teaches the shell the values of the flags of a command and of those below it.
// Call it after the last subcommand is added.
func addCompletions(root *cobra.Command) {
	root.Flags().VisitAll(func(flag *pflag.Flag) {
		if complete := flagCompletion(flag); complete != nil {
			// This fails only for a flag that already has a completion, which then stays.
			_ = root.RegisterFlagCompletionFunc(flag.Name, complete)
		}
	})
	for _, command := range root.Commands() {
		addCompletions(command)
	}
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	switch value := flag.Value.(type) {
	case *choice:
		return cobra.FixedCompletions(value.allowed, cobra.ShellCompDirectiveNoFileComp)
	case *godotVersion:
		return cobra.NoFileCompletions
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
	case "RULE,...":
		return completeRuleList
	case "PEER":
		return completePeer
	case "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case "N", "S", "MS", "PERCENT", "KIB_PER_S":
		return cobra.NoFileCompletions
	}
	return nil
}

// completeRule completes a command's only argument.
func completeRule(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 || strings.Contains(typed, ",") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeAmong(slices.Concat(rules.All(), playrules.All()), typed)
}

// completePeer offers the peers that the flags typed so far lead to.
func completePeer(command *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var settings config.Play
	// play has both flags.
	settings.Clients, _ = command.Flags().GetInt("clients")
	settings.Dedicated, _ = command.Flags().GetBool("dedicated")
	if key, _ := settings.OutOfRange(); key != "" {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return playablePeers(settings), cobra.ShellCompDirectiveNoFileComp
}

// completeRuleList completes the last name in a comma-separated list.
func completeRuleList(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return completeAmong(rules.All(), typed)
}

func completeAmong(all []*rules.Rule, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	listed := strings.Split(earlier, ",")
	var completions []cobra.Completion
	for _, rule := range all {
		if word := earlier + rule.Name; strings.HasPrefix(word, typed) && !slices.Contains(listed, rule.Name) {
			completions = append(completions, cobra.CompletionWithDesc(word, rule.Summary))
		}
	}
	slices.Sort(completions)
	return completions, cobra.ShellCompDirectiveNoFileComp
}
