package blame

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/console"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// probeFolder holds the scripts that play adds to a game.
const probeFolder = "res://gdnetlint_play/"

// frame is a line of a backtrace, found in the source.
type frame struct {
	game *model.Game
	at   project.Location
	// fn is the innermost function there, or nil.
	fn *resolve.Func
}

func gameFrames(message console.Message) []console.Frame {
	return lists.Filter(message.Frames, func(f console.Frame) bool { return !strings.HasPrefix(f.Res, probeFolder) })
}

// framesOf returns those of a message's frames that are in the source: innermost first, but those in addons last.
func (s *Source) framesOf(message console.Message) []frame {
	var own, addons []frame
	for _, printed := range gameFrames(message) {
		found, exists := findFrame(s.gamesOf(message.Peer), printed)
		switch {
		case exists && strings.HasPrefix(printed.Res, "res://addons/"):
			addons = append(addons, found)
		case exists:
			own = append(own, found)
		}
	}
	return append(own, addons...)
}

// findFrame prefers, of the scripts that a frame can mean, one that has its function at its line.
func findFrame(games []*model.Game, printed console.Frame) (best frame, exists bool) {
	for _, game := range games {
		for _, script := range game.Scripts {
			if script.Res != printed.Res && path.Base(script.Res) != printed.Res {
				continue
			}
			at, inFile := lineOf(script, printed.Line)
			if !inFile {
				continue
			}
			found := frame{game, at, functionAt(game, script, at)}
			if found.fn != nil && found.fn.Name == printed.Func {
				return found, true
			}
			if !exists {
				best, exists = found, true
			}
		}
	}
	return best, exists
}

// lineOf returns the code on a line of a script, which may be built into a scene.
func lineOf(script *project.Script, number int) (project.Location, bool) {
	source := &project.File{Text: script.Source}
	if number < 1 || number > source.LineCount() {
		return project.Location{}, false
	}
	line := source.Line(number)
	line.Start = line.End - len(strings.TrimLeft(line.Text(), " \t"))
	return script.Locate(parser.Span{Start: line.Start, End: line.End}), true
}

func functionAt(game *model.Game, script *project.Script, at project.Location) *resolve.Func {
	var innermost *resolve.Func
	for _, fn := range game.Funcs {
		if fn.Class.Script == script && inFunction(at, fn) && (innermost == nil || fn.Syntax.Start > innermost.Syntax.Start) {
			innermost = fn
		}
	}
	return innermost
}

// networkCode is the functions that the network runs.
type networkCode struct {
	// entries are RPCs, handlers of multiplayer signals and spawn functions, and below also all that they run.
	entries, below map[*resolve.Func]bool
}

func (s *Source) networkCodeOf(game *model.Game) networkCode {
	return s.network.Get(game, func() networkCode {
		const triggers = api.Session | api.Auth | api.RPC | api.SpawnFunction | api.Spawned | api.Replicated
		entries := lists.Filter(game.Funcs, func(fn *resolve.Func) bool {
			return slices.ContainsFunc(game.CallGraph.Into(fn), func(edge *flow.Edge) bool { return edge.Trigger&triggers != 0 })
		})
		return networkCode{lists.SetOf(entries), lists.SetOf(game.Flow.Below(flow.Unsure, entries...))}
	})
}

// runByNetwork reports whether a backtrace lies in or under network code. Before Godot 4.5 it has one frame, so the model supplies the callers.
func (s *Source) runByNetwork(frames []frame) bool {
	return slices.ContainsFunc(frames, func(f frame) bool {
		code := s.networkCodeOf(f.game)
		return code.entries[f.fn] || len(frames) == 1 && code.below[f.fn]
	})
}
