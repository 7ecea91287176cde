package netmap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/suggest"
)

// Options holds what the user adds to the model.
type Options struct {
	Players int
	// Instances gives counts, by a unit's name or path.
	Instances map[string]int
	// FPS is the frame rate of the peers for which the project fixes none, or 0.
	FPS float64
	// Addons includes the scenes and scripts under addons/ that the game is not known to use.
	Addons bool
	// ByPlayers fills Upload.ByPlayers.
	ByPlayers bool
	// Display turns a file's path into the one that users see.
	Display func(string) string
	// Gaps is what the run left out, and GapsOf gives the part that concerns some games.
	Gaps   []finding.Gap
	GapsOf func(...*model.Game) []finding.Gap
}

type builder struct {
	Options
	units map[*model.Game][]*unit
	// hiddenUnits holds the res:// paths of the units that only Addons would show.
	hiddenUnits              map[*model.Game][]string
	callers, possibleCallers map[*resolve.Func][]Caller
}

// Build describes the games that use multiplayer. It fails if Options.Instances does not fit them.
func Build(games []*model.Game, findings []finding.Finding, options Options) (*Map, error) {
	b := &builder{
		Options: options, units: map[*model.Game][]*unit{}, hiddenUnits: map[*model.Game][]string{},
		callers: map[*resolve.Func][]Caller{}, possibleCallers: map[*resolve.Func][]Caller{},
	}
	games = slices.DeleteFunc(slices.Clone(games), func(g *model.Game) bool { return !g.Ops.Multiplayer() })
	for _, g := range games {
		b.units[g] = b.findUnits(g)
	}
	summary := b.summary(games)
	if err := b.giveCounts(games); err != nil {
		return nil, summary.Qualify(err)
	}
	b.findCallers(games)
	m := &Map{Version: 1, Players: options.Players, Projects: []Project{}, Findings: []Finding{}, Summary: summary}
	for _, g := range games {
		m.Projects = append(m.Projects, b.project(g))
	}
	for _, found := range findings {
		m.Findings = append(m.Findings, b.finding(found, games))
	}
	return m, nil
}

func (b *builder) giveCounts(games []*model.Game) error {
	for _, name := range slices.Sorted(maps.Keys(b.Instances)) {
		var names []string
		used := false
		for _, g := range games {
			var matches []string
			for _, u := range b.units[g] {
				names = append(names, u.Name)
				if u.Name == name || u.ID == name || strings.HasSuffix(u.ID, "/"+name) {
					u.Instances, used = Instances{Basis: "given", Count: new(b.Instances[name])}, true
					matches = append(matches, u.ID)
				}
			}
			if len(matches) > 1 {
				return fmt.Errorf("--instances: `%s` can be any of %s; give the path", name, strings.Join(matches, ", "))
			}
		}
		if used {
			continue
		}
		if nearest := suggest.Nearest(name, names); nearest != "" {
			return fmt.Errorf("--instances: no networked scene is called `%s`; did you mean `%s`?", name, nearest)
		}
		return fmt.Errorf("--instances: no networked scene is called `%s`", name)
	}
	return nil
}

func (b *builder) project(g *model.Game) Project {
	unread := b.readInPart(g)
	p := Project{Name: g.Name(), Role: roleOf(g), Endpoints: b.endpoints(g), Partial: unread || len(b.hiddenUnits[g]) > 0, Units: []Unit{}, Requests: []Request{}}
	game := estimate{units: b.units[g], clientFPS: b.clientFPS(g), hostPlays: hostPlays(g), relays: g.Pairing.RelayOff() == nil}
	if game.serverFPS, p.FPSBasis = b.serverFPS(g); game.serverFPS > 0 {
		p.ServerFPS = &game.serverFPS
	}
	b.addState(g)
	for _, u := range game.units {
		b.addRPCs(g, u)
		b.addSynchronizers(g, u)
		b.addAddonSynchronizers(g, u)
		u.Traffic = game.ofInstance(u)
		p.Units = append(p.Units, u.Unit)
	}
	if p.Role != "client" {
		p.Requests, p.Upload = b.requests(g), game.upload(b.Players, b.ByPlayers)
		b.qualifyUpload(g, p.Upload, unread)
	}
	return p
}

func (b *builder) endpoints(g *model.Game) []Endpoint {
	endpoints := []Endpoint{}
	for _, e := range g.Ops.Endpoints() {
		endpoint := Endpoint{Starts: "client", Transport: cmp.Or(e.Transport, Unknown), At: b.place(e.At())}
		if e.Serves {
			endpoint.Starts = "server"
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints
}

func roleOf(g *model.Game) string {
	switch {
	case g.Ops.Serves() && g.Ops.Joins():
		return "server and client"
	case g.Ops.Serves():
		return "server"
	case g.Ops.Joins():
		return "client"
	}
	return Unknown
}

// hostPlays prefers the dedicated server in a game that can have either.
func hostPlays(g *model.Game) bool {
	if g.Runs.HostPlays != nil {
		return *g.Runs.HostPlays
	}
	return g.Runs.PlayingHost() && g.Export.Headless() == nil
}

func (b *builder) finding(found finding.Finding, games []*model.Game) Finding {
	placed := Finding{Rule: found.Rule, Severity: found.Severity.String(), Message: found.Message, Help: found.Help, At: b.place(found.At)}
	// Games come in order of their roots, so the last that fits is the innermost.
	for _, g := range slices.Backward(games) {
		if project.Within(found.At.File.Path, g.Root) {
			res := g.Res(found.At.File.Path)
			if file := g.CSharpFile(found.At.File.Path); file != nil {
				if class := file.ClassAt(found.At.Start); class != nil {
					res = class.Res
				}
			}
			if u := b.unitWith(g, res); u != nil {
				placed.Project, placed.Unit = g.Name(), u.ID
			}
			break
		}
	}
	return placed
}

func (b *builder) place(at project.Location) Place {
	if at.File == nil {
		return Place{}
	}
	return Place{Path: b.Display(at.File.Path), Line: at.Line()}
}

func compareNamed(a, b Named) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.At.Path, b.At.Path), cmp.Compare(a.At.Line, b.At.Line))
}
