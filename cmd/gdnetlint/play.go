package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/godot"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
	"gdnetlint/internal/play"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/project"
	"gdnetlint/internal/trail"
	"gdnetlint/rules"
)

const playHelp = `Plays the game that holds PATH, which defaults to the working directory, with a server and clients.
It runs the game's own code in a scratch copy, with your Godot editor binary.
[play] in gdnetlint.toml takes the same settings, and flags win.

Exit status: 0 nothing failed, 1 findings failed the run, 2 no session could be started.`

// placesShown is how many of the calls that are not redirected are named.
const placesShown = 2

// player holds the flags of play.
type player struct {
	*checker
	settings *playSettings
}

// attempt is one try at playing a game, as far as it got.
type attempt struct {
	*session
	checked lint.Result
	// server and client are nil if there is no game to play, and result if nothing was started.
	server, client *model.Game
	result         *play.Result
	failure        error
}

func newPlayCommand() *cobra.Command { return (&player{newChecker(), newPlaySettings()}).command() }

func (p *player) command() *cobra.Command {
	command := &cobra.Command{
		Use:   "play [PATH]",
		Short: "Play the game with a server, clients and lag, and say which line went wrong",
		Long:  playHelp,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("play takes at most one path; for a server and its client, name either, or the folder that holds both")
			}
			return nil
		},
		RunE: p.run,
	}
	p.format.allowed = append(p.format.allowed, pageFormat)
	flags := command.Flags()
	flags.SortFlags = false
	flags.AddFlagSet(p.settings.flags)
	p.addSharedFlags(flags)
	flags.Var(&p.profile, "profile", "how much cheating matters (default standard)")
	return command
}

func (p *player) run(command *cobra.Command, paths []string) error {
	if err := p.settings.checkNumbers(); err != nil {
		return err
	}
	p.chooseFormat(command.Flags())
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C does not wait for the tidying up.
	a, err := p.findGame(command, paths)
	if err != nil {
		return err
	}
	options, err := p.options(a)
	if err != nil {
		return err
	}
	if a.failure == nil {
		a.result, a.failure = p.play(ctx, a.session, options, command.ErrOrStderr())
	}
	if ctx.Err() != nil {
		return errors.New("interrupted, so the session was not judged")
	}
	return p.conclude(a, command.OutOrStdout(), command.ErrOrStderr())
}

// findGame checks the whole of the server's project and the client's, since a fault that shows in one may lie in the other.
func (p *player) findGame(command *cobra.Command, paths []string) (*attempt, error) {
	s, err := openSession(command, paths, p.config)
	if err != nil {
		return nil, err
	}
	s.options.Rules, s.options.Profile, s.options.MinSeverity = rules.All(), p.profile.value, finding.Note
	a := &attempt{session: s, checked: s.check(s.volume.FS)}
	if a.checked.Review == nil {
		return nil, errors.Join(a.checked.Failures...)
	}
	if a.server, a.client, a.failure = play.Choose(a.checked.Games); a.failure != nil {
		return a, nil
	}
	if asked := s.options.Paths[0]; project.Within(a.server.Root, asked) && project.Within(a.client.Root, asked) {
		return a, nil
	}
	s.options.Paths = append(s.options.Paths, a.server.Root, a.client.Root)
	if s.options.Config, err = loadConfig(s.volume, p.config, s.options.Paths); err != nil {
		return nil, err
	}
	a.checked = s.check(s.volume.FS)
	for _, game := range []**model.Game{&a.server, &a.client} {
		index := slices.IndexFunc(a.checked.Games, func(other *model.Game) bool { return other.Root == (*game).Root })
		if index < 0 {
			return nil, errors.Join(append(a.checked.Failures, fmt.Errorf("%s cannot be read as a Godot 4 project", quoted((*game).Name())))...)
		}
		*game = a.checked.Games[index]
	}
	return a, nil
}

// options settles what is to be played, and how. It starts nothing.
func (p *player) options(a *attempt) (options play.Options, err error) {
	settings, folders := p.settings, a.options.Paths[:1:1]
	if a.server != nil {
		folders = append(folders, a.server.Root, a.client.Root)
	}
	if err := settings.inherit(a.session, folders...); err != nil {
		return options, err
	}
	if err := settings.checkWindow(); err != nil {
		return options, err
	}
	options = play.Options{
		Server: a.server, Client: a.client, Static: a.checked.Findings, Folder: func(game *model.Game) string { return a.volume.Path(game.Root) },
		Clients: settings.Clients, Dedicated: settings.Dedicated, LateJoin: settings.LateJoin, Duration: milliseconds(1000 * settings.Seconds),
		Link: settings.link(), Window: settings.Window, Budget: settings.Budget, Keep: settings.Keep,
		Forge: a.server != nil && rules.Competitive.Runs(a.server.Profile) && !a.options.Config.OffThroughout(playrules.ForgedRequest, a.server.Root),
	}
	options.Scenario, err = settings.readScenario(a.session)
	return options, err
}

// play is the one place that runs a project's code.
func (p *player) play(ctx context.Context, s *session, options play.Options, stderr io.Writer) (result *play.Result, err error) {
	if options.Engine, err = godot.Find(ctx, p.settings.Engine); err != nil {
		return nil, err
	}
	if p.settings.Jitter > p.settings.Lag {
		tell(stderr, fmt.Sprintf("the jitter is cut to the lag of %g ms, since nothing arrives before it is sent", p.settings.Lag))
	}
	s.tellElsewhere(stderr, slices.Compact([]*model.Game{options.Server, options.Client}))
	var erase func()
	options.Progress, erase = s.progress.follow("starting")
	defer erase()
	return play.Run(ctx, options)
}

// tellElsewhere warns of the calls that will really leave the session.
func (s *session) tellElsewhere(stderr io.Writer, games []*model.Game) {
	var places []string
	for _, game := range games {
		for _, call := range trail.Follow(game).Elsewhere {
			places = append(places, fmt.Sprintf("%s at %s", quoted(call.Name), s.place(call.At())))
		}
	}
	if len(places) == 0 {
		return
	}
	named := strings.Join(places[:min(len(places), placesShown)], ", ")
	if len(places) > placesShown {
		named += fmt.Sprintf(" and %d more", len(places)-placesShown)
	}
	tell(stderr, "the game's own HTTP, UPnP, Steam or program calls are not redirected: "+named)
}

func (s *session) place(at project.Location) string {
	return fmt.Sprintf("%s:%d", s.volume.Display(at.File.Path), at.Line())
}
