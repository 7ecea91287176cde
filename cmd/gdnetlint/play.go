package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/godot"
	"gdnetlint/internal/model"
	"gdnetlint/internal/play"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/project"
	"gdnetlint/internal/proxy"
	"gdnetlint/internal/report"
	"gdnetlint/rules"
)

const playHelp = `Plays the game that holds PATH, which defaults to the working directory, with a server and clients.
It runs the game's own code in a scratch copy, with your Godot editor binary.

Exit status: 0 nothing failed, 1 findings failed the run, 2 no session could be started.`

// player holds the flags of play.
type player struct {
	*checker
	options                    play.Options
	engine, scenario           string
	seconds, lag, jitter, loss float64
}

func newPlayCommand() *cobra.Command {
	p := &player{checker: newChecker()}
	command := &cobra.Command{
		Use:   "play [PATH]",
		Short: "Play the game with a server, clients and lag, and say which line went wrong",
		Long:  playHelp,
		Args:  cobra.MaximumNArgs(1),
		RunE:  p.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.engine, "engine", "", "the Godot editor binary, 4.3 or later, as a `FILE` (default $GODOT, then godot or godot4 on PATH)")
	flags.IntVar(&p.options.Clients, "clients", 2, "let `N` clients join before the late joiner")
	flags.BoolVar(&p.options.Dedicated, "dedicated", false, "run the server with no player")
	flags.Float64Var(&p.seconds, "seconds", 0, "keep the players playing for at least `S` seconds")
	flags.Uint64Var(&p.options.Link.Seed, "seed", 1, "draw jitter, loss and inputs from the seed `N`")
	flags.Float64Var(&p.lag, "lag", 0, "add `MS` milliseconds to the round trip")
	flags.Float64Var(&p.jitter, "jitter", 0, "vary the round trip by up to `MS` milliseconds")
	flags.Float64Var(&p.loss, "loss", 0, "lose `PERCENT` of the packets, each way")
	flags.StringVar(&p.scenario, "scenario", "", "drive the peers with the GDScript in `FILE`")
	flags.StringVar(&p.options.Window, "window", "", "play `PEER` yourself, in a window: host, client1, client2 and so on")
	flags.Float64Var(&p.options.Budget, "budget", 0, "fail if the server sends more than `KIB_PER_S`")
	flags.StringVar(&p.options.Keep, "keep", "", "write the logs and snapshots to `DIR`")
	p.addSharedFlags(flags)
	flags.Var(&p.profile, "profile", "how much cheating matters (default standard)")
	return command
}

func (p *player) run(command *cobra.Command, paths []string) error {
	s, err := openSession(command, paths, p.config)
	if err != nil {
		return err
	}
	s.options.Rules, s.options.Profile, s.options.MinSeverity = rules.All(), p.profile.value, finding.Note
	p.chooseFormat(command.Flags())
	checked := s.check(s.volume.FS)
	options := p.options
	if options.Server, options.Client, err = play.Choose(checked.Games); err != nil {
		return err
	}
	if p.scenario != "" {
		text, err := os.ReadFile(p.scenario)
		if err != nil {
			return err
		}
		name, _ := s.volume.Name(p.scenario)
		if options.Scenario, err = probe.ReadScenario(&project.File{Path: name, Text: string(text)}); err != nil {
			return fmt.Errorf("%s:%w", p.scenario, err)
		}
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if options.Engine, err = godot.Find(ctx, p.engine); err != nil {
		return err
	}
	milliseconds := func(count float64) time.Duration { return time.Duration(count * float64(time.Millisecond)) }
	options.Link = proxy.Link{Lag: milliseconds(p.lag), Jitter: milliseconds(p.jitter), Loss: p.loss / 100, Seed: options.Link.Seed}
	options.Duration, options.LateJoin, options.Forge = milliseconds(1000*p.seconds), true, options.Server.Profile == "competitive"
	options.Static, options.Folder = checked.Findings, func(game *model.Game) string { return s.volume.Path(game.Root) }
	options.Progress = func(string) {}
	result, failure := play.Run(ctx, options)
	slices.SortStableFunc(result.Findings, finding.Compare)
	outcome := s.report(checked)
	outcome.Findings, outcome.Session = result.Findings, &result.Summary
	outcome.MinSeverity, outcome.FailOn = p.minSeverity.severity(), p.failOn.severity()
	if err := report.Formats()[slices.Index(p.format.allowed, p.format.value)].Write(command.OutOrStdout(), outcome); err != nil {
		return err
	}
	if none, ok := errors.AsType[*play.NoSession](failure); ok {
		for _, line := range none.Details {
			tell(command.ErrOrStderr(), line)
		}
		_, _ = io.WriteString(command.ErrOrStderr(), none.Scenario)
	}
	if failure == nil && outcome.Fails() {
		return errFindings
	}
	return failure
}
