package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"gdnetlint/internal/config"
)

const starterConfig = `# Settings for gdnetlint. Every key is optional, and paths start at this folder.
version = 1

# How much cheating matters: "coop", "standard" or "competitive".
# profile = "standard"

# Files to report nothing in, as in .gitignore. addons/ is hidden unless "!" brings a part back.
# exclude = ["prototypes/", "!addons/my_addon/"]

# Set these only if gdnetlint reads them wrongly from the project.
# godot = "4.3"
# host_plays = true

# "error", "warning", "note" or "off". "gdnetlint rules" lists the names.
# [rules]
# auto-node-name = "error"

# [[overrides]]
# paths = ["tests/"]
# rules = { assert-side-effect = "off" }

# Separate server and client projects, if they are not paired automatically.
# [[pairs]]
# server = "server"
# client = "client"

# The session of "gdnetlint play". Flags of the same names win.
# [play]
# engine = "../godot/godot"
# clients = 2
# dedicated = false
# late_join = true
# seconds = 0
# seed = 1
# lag = 100
# jitter = 20
# loss = 1
# scenario = "tests/door.gd"
# window = "client1"
# budget = 64
# keep = "../play-logs"
`

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented " + config.FileName + " in the working directory",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := writeStarterConfig(); err != nil {
				return err
			}
			_, err := fmt.Fprintln(command.OutOrStdout(), "Wrote "+config.FileName+".")
			return err
		},
	}
}

func writeStarterConfig() error {
	file, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errors.New(config.FileName + " already exists, and is left as it is")
	}
	if err != nil {
		return fmt.Errorf("cannot write the configuration: %w", err)
	}
	_, err = file.WriteString(starterConfig)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("cannot write the configuration: %w", errors.Join(err, os.Remove(config.FileName)))
	}
	return nil
}
