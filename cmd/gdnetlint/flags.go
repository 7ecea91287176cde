package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/internal/suggest"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("use one of %s%s", strings.Join(c.allowed, ", "), didYouMean(word, c.allowed))
	}
	c.value = word
	return nil
}

func (c *choice) severity() finding.Severity {
	severity, _ := finding.ParseSeverity(c.value)
	return severity
}

// godotVersion is a flag that takes a version of Godot.
type godotVersion struct{ project.Version }

func (v *godotVersion) Type() string { return "VERSION" }

func (v *godotVersion) String() string {
	if v.Major == 0 {
		return ""
	}
	return v.Version.String()
}

func (v *godotVersion) Set(text string) error {
	parsed, ok := project.ParseVersion(text)
	if !ok {
		return errors.New("use a version of Godot such as 4 or 4.3")
	}
	v.Version = parsed
	return nil
}

// didYouMean returns the end of an error message, or "" when no candidate is near.
func didYouMean(word string, candidates []string) string {
	if nearest := suggest.Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean `%s`?", nearest)
	}
	return ""
}

func explainFlagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := suggest.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return fmt.Errorf("%w; did you mean `--%s`?", err, nearest)
	}
	return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
}

func useColor(when string, stdout io.Writer) bool {
	forced := func(variable string) bool { return !slices.Contains([]string{"", "0", "false"}, os.Getenv(variable)) }
	switch {
	case when != "auto":
		return when == "always"
	case os.Getenv("NO_COLOR") != "":
		return false
	case forced("FORCE_COLOR"), forced("CLICOLOR_FORCE"):
		return true
	}
	// NoColor describes the process's own standard output.
	return stdout == os.Stdout && !color.NoColor
}
