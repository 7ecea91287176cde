package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/mapview"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/report"
	"gdnetlint/rules"
)

const mapHelp = `Shows the network design of the projects that hold PATH, which defaults to the working directory:
who owns, sends and replicates what, and an estimate of the traffic.

Exit status: 0 the map was made, 1 the upload is above --budget, 2 the map could not be made.`

const (
	mostPlayers   = 4095 // ENet's limit.
	mostInstances = 1_000_000
)

// mapper holds the flags of map.
type mapper struct {
	filter    string
	format    choice
	options   netmap.Options
	instances []string
	budget    float64
	played    string
	config    string
}

func newMapCommand() *cobra.Command {
	m := &mapper{format: choice{"text", []string{"text", "markdown", "json", "html"}}}
	command := &cobra.Command{
		Use:   "map [PATH]",
		Short: "Show who owns, sends and replicates what, and the traffic",
		Long:  mapHelp,
		Args:  cobra.MaximumNArgs(1),
		RunE:  m.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(&m.format, "format", "output format")
	flags.StringVar(&m.filter, "filter", "", "show only the rows that contain `TEXT`, in text and markdown")
	flags.IntVar(&m.options.Players, "players", 8, "estimate the upload for `N` connected clients")
	flags.StringArrayVar(&m.instances, "instances", nil, "how many of a scene exist at once, as `SCENE=N`; can be repeated")
	flags.Float64Var(&m.options.FPS, "fps", 0, "take `N` as the frame rate where the project fixes none")
	flags.StringVar(&m.played, "played", "", "show the traffic that play measured, from its JSON report in `FILE`")
	flags.Float64Var(&m.budget, "budget", 0, "exit with 1 if the server's upload is above `KIB_PER_S`")
	flags.BoolVar(&m.options.Addons, "addons", false, "show everything under addons/, and its findings")
	flags.StringVar(&m.config, "config", "", "read the settings from `FILE`, not the nearest gdnetlint.toml")
	return command
}

func (m *mapper) readFlags(command *cobra.Command) error {
	fpsFits, budgetFits := m.options.FPS >= 1 && m.options.FPS <= netmap.MostFPS, m.budget >= 0 // Neither holds for NaN.
	switch {
	case m.options.Players < 1 || m.options.Players > mostPlayers:
		return fmt.Errorf("--players takes a number from 1 to %d", mostPlayers)
	case command.Flags().Changed("fps") && !fpsFits:
		return fmt.Errorf("--fps takes a number from 1 to %d", netmap.MostFPS)
	case !budgetFits:
		return errors.New("--budget takes a number of KiB a second, 0 or more")
	}
	m.options.Instances = map[string]int{}
	for _, given := range m.instances {
		split := strings.LastIndex(given, "=")
		count, err := strconv.Atoi(given[split+1:])
		if split < 1 || err != nil || count < 0 || count > mostInstances {
			return fmt.Errorf("--instances takes SCENE=N with N from 0 to %d, not %s", mostInstances, quoted(given))
		}
		m.options.Instances[given[:split]] = count
	}
	return nil
}

func (m *mapper) run(command *cobra.Command, paths []string) error {
	if m.filter != "" && m.format.value != "text" && m.format.value != "markdown" {
		return errors.New("--filter is for the formats text and markdown; the html page has a filter of its own")
	}
	if err := m.readFlags(command); err != nil {
		return err
	}
	s, err := openSession(command, paths, m.config)
	if err != nil {
		return err
	}
	s.options.Rules, s.options.Addons = rules.All(), m.options.Addons
	if s.baseline, err = s.openBaseline(baselineFlags{}); err != nil {
		return err
	}
	result := s.check(s.volume.FS)
	if result.Projects == 0 && len(result.Failures) > 0 {
		return errors.Join(result.Failures...) // An empty map would pass for a game with no multiplayer.
	}
	findings := slices.DeleteFunc(s.report(result).Findings, func(found finding.Finding) bool { return found.Severity < finding.Warning })
	m.options.Display, m.options.ByPlayers = s.volume.Display, m.format.value == "html"
	m.options.Gaps, m.options.GapsOf = result.Gaps, result.GapsOf
	built, err := netmap.Build(result.Games, findings, m.options)
	if err == nil && command.Flags().Changed("played") {
		err = m.addPlayed(built, result.Games)
	}
	if err != nil {
		return err
	}
	if result.Projects == 0 {
		s.tellNothingChecked(result, paths, command.ErrOrStderr())
	}
	// As text, a map of nothing would only repeat that.
	if result.Projects > 0 || m.format.value != "text" {
		if err := m.write(command.OutOrStdout(), built); err != nil {
			return fmt.Errorf("cannot write the map: %w", err)
		}
	}
	var verdict error
	if command.Flags().Changed("budget") {
		verdict = m.judge(built, command.ErrOrStderr())
	}
	return cmp.Or(errors.Join(result.Failures...), verdict)
}

func (m *mapper) write(w io.Writer, built *netmap.Map) error {
	switch m.format.value {
	case "markdown":
		return mapview.Filter(m.filter).Markdown(w, built)
	case "html":
		return mapview.HTML(w, built)
	case "json":
		return report.EncodeASCII(w, built)
	}
	return mapview.Filter(m.filter).Text(w, built)
}
