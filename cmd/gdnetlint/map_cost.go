package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/record"
)

// addPlayed puts the figures of the report that --played names into the map.
func (m *mapper) addPlayed(built *netmap.Map, games []*model.Game) error {
	file, err := os.Open(m.played)
	if err != nil {
		return fmt.Errorf("--played: %w", unreadableLog(m.played, err))
	}
	defer file.Close()
	session, err := record.ReadSummary(file)
	if err != nil {
		return fmt.Errorf("--played: %w", unreadableLog(m.played, err))
	}
	if err := built.AddMeasured(games, session); err != nil {
		return fmt.Errorf("--played: cannot use %s: %w", quoted(m.played), err)
	}
	return nil
}

// judge holds each server's upload, with everything moving, against the budget.
func (m *mapper) judge(built *netmap.Map, stderr io.Writer) error {
	if !slices.ContainsFunc(built.Projects, func(p netmap.Project) bool { return p.Upload != nil }) {
		return errors.New("--budget needs a project that can be the server, and none was found")
	}
	var verdict error
	for _, p := range built.Projects {
		if p.Upload == nil {
			continue
		}
		upload, partial := p.Upload.Moving/1024, len(p.Upload.LeftOut) > 0
		switch {
		case upload > m.budget && partial:
			verdict = errFindings
			tell(stderr, fmt.Sprintf("%s uploads at least %.1f KiB/s, above the budget of %g", quoted(p.Name), upload, m.budget))
		case upload > m.budget:
			verdict = errFindings
			tell(stderr, fmt.Sprintf("%s uploads %.1f KiB/s, above the budget of %g", quoted(p.Name), upload, m.budget))
		case partial:
			tell(stderr, fmt.Sprintf("%.1f KiB/s is only a lower bound for %s, so it may still exceed the budget of %g", upload, quoted(p.Name), m.budget))
		}
	}
	return verdict
}
