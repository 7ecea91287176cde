package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"gdnetlint/internal/config"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/project"
	"gdnetlint/internal/proxy"
	"gdnetlint/internal/record"
)

// playSettings is the [play] table with the flags laid over it.
type playSettings struct {
	config.Play
	flags *pflag.FlagSet
	// file is the configuration that has the table, as users see it, or "".
	file string
}

func newPlaySettings() *playSettings {
	flags := pflag.NewFlagSet("play", pflag.ContinueOnError)
	flags.SortFlags = false
	p := &playSettings{Play: config.DefaultPlay(), flags: flags}
	flags.StringVar(&p.Engine, "engine", "", "the Godot editor binary, 4.3 or later, as a `FILE` (default $GODOT, then godot or godot4 on PATH)")
	flags.IntVar(&p.Clients, "clients", p.Clients, "let `N` clients join before the late joiner")
	flags.BoolVar(&p.Dedicated, "dedicated", false, "run the server with no player")
	flags.Float64Var(&p.Seconds, "seconds", 0, "keep the players playing for at least `S` seconds")
	flags.Uint64Var(&p.Seed, "seed", p.Seed, "draw jitter, loss and inputs from the seed `N`")
	flags.Float64Var(&p.Lag, "lag", 0, "add `MS` milliseconds to the round trip")
	flags.Float64Var(&p.Jitter, "jitter", 0, "vary the round trip by up to `MS` milliseconds, at most the lag")
	flags.Float64Var(&p.Loss, "loss", 0, "lose `PERCENT` of the packets, each way")
	flags.StringVar(&p.Scenario, "scenario", "", "drive the peers with the GDScript in `FILE`")
	flags.StringVar(&p.Window, "window", "", "play `PEER` yourself, in a window: host, client1, client2 and so on")
	flags.Float64Var(&p.Budget, "budget", 0, "fail if the server sends more than `KIB_PER_S`; 0 is no limit")
	flags.StringVar(&p.Keep, "keep", "", "write the logs and snapshots to `DIR`")
	return p
}

// inherit takes what no flag gives from the first [play] table that governs one of the folders.
func (p *playSettings) inherit(s *session, folders ...string) error {
	index := slices.IndexFunc(folders, func(folder string) bool { return s.options.Config.For(folder).Play != nil })
	if index < 0 {
		return nil
	}
	given := map[*pflag.Flag]string{}
	p.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			given[flag] = flag.Value.String()
		}
	})
	file := s.options.Config.For(folders[index])
	p.Play, p.file = *file.Play, s.volume.Display(file.Path)
	for _, name := range []*string{&p.Engine, &p.Scenario, &p.Keep} {
		if *name != "" && !filepath.IsAbs(*name) {
			*name = filepath.Join(s.volume.Path(path.Dir(file.Path)), *name)
		}
	}
	for flag, text := range given {
		if err := flag.Value.Set(text); err != nil {
			return err
		}
	}
	return nil
}

// origin names a setting as the user gave it.
func (p *playSettings) origin(key string) string {
	if p.flags.Changed(key) {
		return "--" + key
	}
	return fmt.Sprintf("`%s` in %s", key, p.file)
}

func (p *playSettings) checkNumbers() error {
	if key, expected := p.OutOfRange(); key != "" {
		return fmt.Errorf("%s takes %s", p.origin(key), expected)
	}
	return nil
}

// playablePeers names the peers that may have a player. A server that the command line starts is called "server".
func playablePeers(settings config.Play) []string {
	var peers []string
	if !settings.Dedicated {
		peers = []string{record.ListenServer, record.DedicatedServer}
	}
	for number := 1; number <= settings.Clients; number++ {
		peers = append(peers, fmt.Sprintf("client%d", number))
	}
	return peers
}

func (p *playSettings) checkWindow() error {
	switch peers := playablePeers(p.Play); {
	case p.Window == "" || slices.Contains(peers, p.Window):
		return nil
	case p.Window == record.ListenServer || p.Window == record.DedicatedServer:
		return fmt.Errorf("%s names a dedicated server, which has no player; name a client", p.origin("window"))
	default:
		return fmt.Errorf("%s names %s, which is no peer of this session; use one of %s", p.origin("window"), quoted(p.Window), strings.Join(peers, ", "))
	}
}

func milliseconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Millisecond))
}

func (p *playSettings) link() proxy.Link {
	return proxy.Link{Lag: milliseconds(p.Lag), Jitter: milliseconds(p.Jitter), Loss: p.Loss / 100, Seed: p.Seed}
}

// readScenario returns nil if there is none.
func (p *playSettings) readScenario(s *session) (*probe.Scenario, error) {
	if p.Scenario == "" {
		return nil, nil
	}
	name, err := s.volume.Name(p.Scenario)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s names %s, which does not exist", p.origin("scenario"), quoted(p.Scenario))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the scenario: %w", err)
	}
	shown := s.volume.Display(name)
	if info, err := os.Stat(p.Scenario); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the scenario %s is not a regular file", quoted(shown))
	}
	data, err := os.ReadFile(p.Scenario)
	if err != nil {
		return nil, fmt.Errorf("cannot read the scenario: %w", err)
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return nil, fmt.Errorf("the scenario %s is not UTF-8 text; save it as UTF-8", quoted(shown))
	}
	scenario, err := probe.ReadScenario(&project.File{Path: name, Text: string(data)})
	if err != nil {
		return nil, fmt.Errorf("%s:%w", shown, err)
	}
	return scenario, nil
}
