package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"gdnetlint/internal/config"
	"gdnetlint/internal/model"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
)

// Workspace is the models of the projects to check, paired with each other and with their neighbours.
type Workspace struct {
	// Checked holds the projects that the paths lie in, in order of their roots.
	Checked []*model.Game

	options Options
	finder  *project.Finder
	games   map[*project.Project]*model.Game
	origins map[*model.Game]origin
	godot3  []string
	ties    []pairing.Tie
}

// Load builds the models for a run. It leaves nothing running, even if it panics.
func Load(options Options) *Workspace {
	w := newWorkspace(options)
	defer w.awaitReads()
	w.load()
	return w
}

func newWorkspace(options Options) *Workspace {
	options.Config = cmp.Or(options.Config, &config.Config{})
	return &Workspace{
		options: options,
		finder:  project.NewFinder(options.FS).Use(options.Cache),
		games:   map[*project.Project]*model.Game{},
		origins: map[*model.Game]origin{},
	}
}

// awaitReads ends the background reads that [Workspace.load] starts.
func (w *Workspace) awaitReads() {
	for _, game := range w.Checked {
		defer game.AwaitResources() // A panic in one must not leave the others running.
	}
}

func (w *Workspace) load() {
	targets := w.findTargets(w.options.Paths)
	if w.options.Found != nil {
		files := 0
		for _, target := range targets {
			files += target.project.SourceCount()
		}
		w.options.Found(files)
	}
	for _, target := range targets {
		w.check(target.project, target.dir)
	}
	slices.SortFunc(w.Checked, byRoot)
	w.pair()
}

// target is a project to check, and the first of the folders asked for that leads to it.
type target struct {
	project *project.Project
	dir     string
}

func (w *Workspace) findTargets(paths []string) []target {
	var targets []target
	for _, dir := range paths {
		info, err := fs.Stat(w.options.FS, dir)
		isFile := err == nil && !info.IsDir()
		if isFile {
			dir = path.Dir(dir)
		}
		for _, found := range w.finder.Find(dir) {
			listed := slices.ContainsFunc(targets, func(other target) bool { return other.project == found })
			if !listed && (!isFile || project.Within(dir, found.Root)) {
				targets = append(targets, target{found, dir})
			}
		}
	}
	return targets
}

func (w *Workspace) begin(format string, args ...any) {
	if w.options.Progress != nil {
		w.options.Progress(fmt.Sprintf(format, args...))
	}
}

func byRoot(a, b *model.Game) int { return cmp.Compare(a.Root, b.Root) }

func (w *Workspace) check(found *project.Project, dir string) {
	if game := w.model(found); game != nil {
		w.Checked = append(w.Checked, game)
		game.ReadAhead()
		w.origins[game] = w.originOf(found, dir)
	} else {
		w.godot3 = append(w.godot3, found.Root)
	}
}

// model returns a project's model, or nil if the project is for Godot 3.
func (w *Workspace) model(found *project.Project) *model.Game {
	if game, known := w.games[found]; known {
		return game
	}
	found.ReadSettings()
	version := found.Settings.Version()
	settings := w.options.Config.For(found.Root)
	configured, _ := project.ParseVersion(settings.Godot)
	if asked := cmp.Or(w.options.Godot, configured); asked.Major != 0 && (asked.Major != version.Major || asked.Minor >= 0) {
		version = asked
	}
	w.games[found] = nil
	if version.Major >= 4 {
		w.begin("reading %s", path.Base(found.Root))
		profile := cmp.Or(w.options.Profile, settings.Profile)
		w.games[found] = model.New(found, model.Settings{Version: version, Profile: profile, HostPlays: settings.HostPlays})
	}
	return w.games[found]
}
