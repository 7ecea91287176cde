package blame

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/manual"
	"gdnetlint/internal/tree"
	"gdnetlint/rules"
)

// probeNodes are the nodes that play adds to a game.
var probeNodes = []string{"GdnetlintProbe", "GdnetlintPing"}

// sighting is a message of the network's, with what it is about.
type sighting struct {
	console.Message
	wording *wording
	frames  []frame
	// paths holds the absolute path in each remembered text, and spot what is at the first.
	paths []string
	spot  spot
	// ours is set for what play's own probe caused.
	ours bool
}

// reader decides which of a session's messages are the network's.
type reader struct {
	*Source
	messages []console.Message
	// known is nil for log files.
	known func(path string) (Node, bool)
}

// sight returns nil for a message that has nothing to do with the network.
func (r reader) sight(message console.Message) *sighting {
	seen := &sighting{Message: message, frames: r.framesOf(message)}
	seen.wording = r.wordingOf(seen)
	foreign := seen.wording == nil
	if foreign {
		seen.wording = otherEngineError
	}
	if seen.wording.topic == nodeMissing && generated(seen.part("path")) {
		seen.wording = misnamedNode
	}
	for _, text := range message.Texts() {
		if named := seen.wording.capture(text, "path"); named != "" {
			seen.paths = lists.AppendNew(seen.paths, absolute(named, seen.wording.capture(text, "base")))
		}
	}
	onlyProbe := len(message.Frames) > 0 && len(gameFrames(message)) == 0
	seen.ours = onlyProbe && len(seen.paths) == 0 && seen.part("method") == "" ||
		slices.ContainsFunc(probeNodes, func(name string) bool { return strings.Contains(message.Text, name) })
	if foreign && !seen.ours {
		return nil
	}
	if len(seen.paths) > 0 {
		seen.spot = r.follow(r.nodeAt(seen.paths), message.Peer)
	}
	return seen
}

func (r reader) wordingOf(seen *sighting) *wording {
	switch {
	case seen.Kind == console.Crash:
		return nil
	case seen.Kind == console.ScriptError:
		return r.scriptWordingOf(seen)
	case packetsNode.regexp().MatchString(seen.Text):
		return r.lookupWordingOf(seen)
	case seen.Network():
		return cmp.Or(firstMatch(wordings, seen.Message), otherEngineError)
	case replacedObject.regexp().MatchString(seen.Text) && slices.ContainsFunc(r.Static, func(static finding.Finding) bool { return static.Rule == replacedObject.rules }):
		return replacedObject
	case seen.Where == "" && r.known == nil: // A pasted line, which has only its text to go by.
		if len(manual.Causes(rules.All(), seen.Text)) > 0 {
			return cmp.Or(firstMatch(wordings, seen.Message), firstMatch(scriptWordings, seen.Message), otherEngineError)
		}
		if w := firstMatch(wordings, seen.Message); w != nil && w.harm != harmless {
			return w
		}
	}
	return nil
}

// lookupWordingOf tells whose get_node failed: the multiplayer module's, or the game's for a peer's node.
func (r reader) lookupWordingOf(seen *sighting) *wording {
	named, base := packetsNode.capture(seen.Text, "path"), packetsNode.capture(seen.Text, "base")
	// A paste can end before the message that would tell.
	cutShort := r.known == nil && seen.Next == "" && len(seen.Frames) == 0 && (base == "" || base == tree.TreeRoot)
	switch {
	case seen.PacketsNode() || cutShort:
		return packetsNode
	case seen.Network(), slices.Contains(strings.Split(named, "/"), "1") && r.runByNetwork(seen.frames):
		return ownLookup
	}
	return nil
}

func (r reader) scriptWordingOf(seen *sighting) *wording {
	if w := firstMatch(scriptWordings, seen.Message); w != nil {
		return w
	}
	if slices.ContainsFunc(r.rulesAt(seen.frames), func(rule *rules.Rule) bool { return len(manual.Causes([]*rules.Rule{rule}, seen.Text)) > 0 }) {
		return foreseenScriptError
	}
	if seen.LoadFailure() {
		return nil
	}
	followsNetwork := slices.ContainsFunc(r.messages, func(earlier console.Message) bool { return failsOnResult(earlier, seen.Message) && earlier.Network() })
	if followsNetwork || r.runByNetwork(seen.frames) && !r.allPrinted(seen.Message) {
		return otherScriptError
	}
	return nil
}

// rulesAt returns the rules that have a finding on the innermost frame's line.
func (s *Source) rulesAt(frames []frame) []*rules.Rule {
	var names []string
	for _, static := range s.Static {
		if len(frames) > 0 && sameLine(frames[0].at, static.At) {
			names = append(names, static.Rule)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return lists.Filter(rules.All(), func(rule *rules.Rule) bool { return slices.Contains(names, rule.Name) })
}

// precedes reports whether one message came right before another, the first time.
func precedes(earlier, later console.Message) bool {
	return earlier.Peer == later.Peer && console.WithoutNumbers(earlier.Next) == console.WithoutNumbers(later.Text)
}

// failsOnResult reports whether a script error is about the null that a failed engine call gave it.
func failsOnResult(call, script console.Message) bool {
	return script.Kind == console.ScriptError && call.Kind == console.Error &&
		(strings.Contains(script.Text, "null") || strings.Contains(script.Text, "Nil")) && precedes(call, script) &&
		(len(call.Frames) == 0 || len(script.Frames) == 0 || call.Frames[0].Res == script.Frames[0].Res)
}

// allPrinted reports whether there are several peers, and each printed the message.
func (r reader) allPrinted(message console.Message) bool {
	printed := map[string]bool{}
	for _, peer := range r.Peers {
		printed[peer] = false
	}
	for _, other := range r.messages {
		printed[other.Peer] = printed[other.Peer] || other.Where == message.Where && console.WithoutNumbers(other.Text) == console.WithoutNumbers(message.Text)
	}
	for _, did := range printed {
		if !did {
			return false
		}
	}
	return len(printed) > 1
}

// nodeAt returns the first of the paths that a snapshot has, or else the first.
func (r reader) nodeAt(paths []string) Node {
	if r.known != nil {
		for _, path := range paths {
			if node, exists := r.known(path); exists {
				return node
			}
		}
	}
	return Node{Path: paths[0]}
}

func absolute(named, base string) string {
	if path.IsAbs(named) {
		return named
	}
	return path.Join(cmp.Or(base, tree.TreeRoot), named)
}

// part returns the method, the property or the name in the text, or "".
func (s *sighting) part(name string) string { return s.wording.capture(s.Text, name) }

// branch returns the path of what is absent if the node is: the innermost part that came at run time, or else the node.
func (s *sighting) branch() string {
	return console.WithoutNumbers(cmp.Or(s.spot.instance, s.spot.path))
}

// key is the same for the messages that say the same of one cause, on any peer.
func (s *sighting) key() string {
	what := string(s.wording.topic)
	if what == "" {
		what = s.wording.pattern
	}
	if s.wording.says == "" || s.wording == otherScriptError {
		what += console.WithoutNumbers(s.Text)
	}
	subject := cmp.Or(s.part("method"), s.part("property"))
	if frames := gameFrames(s.Message); subject == "" && len(frames) > 0 && s.wording.topic != noSession && s.wording.harm != harmless && s.wording.topic != nodeMissing {
		subject = fmt.Sprint(frames[0].Res, ":", frames[0].Line)
	}
	return fmt.Sprint(s.ours, what, " ", cmp.Or(subject, s.branch(), console.WithoutNumbers(s.part("name"))))
}
