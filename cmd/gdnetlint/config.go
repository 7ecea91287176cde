package main

import (
	"errors"
	"fmt"

	"gdnetlint/internal/config"
	"gdnetlint/internal/discover"
	"gdnetlint/internal/disk"
)

// loadConfig returns the settings for a run. explicit is --config as the user typed it, or "",
// and paths are names in the volume. The result is never nil without an error.
func loadConfig(volume *disk.Volume, explicit string, paths []string) (*config.Config, error) {
	settings, err := readConfigs(volume, explicit, paths)
	if problem, ok := errors.AsType[*config.Error](err); ok {
		problem.Path = volume.Display(problem.Path)
	}
	return settings, err
}

func readConfigs(volume *disk.Volume, explicit string, paths []string) (*config.Config, error) {
	if explicit != "" {
		name, err := volume.Name(explicit)
		if err != nil {
			return nil, fmt.Errorf("cannot read the configuration: %w", err)
		}
		return discover.ConfigFile(volume.FS, name)
	}
	return discover.Config(volume.FS, paths)
}
