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
	"gdnetlint/internal/project"
	"gdnetlint/internal/spelling"
	"gdnetlint/internal/tree"
	"gdnetlint/rules"
)

// maxRelated bounds the further lines that a cause shows.
const maxRelated = 3

// Cause is one mistake behind any number of messages.
type Cause struct {
	// Finding has no Rule.
	finding.Finding
	// Paths holds the run-time paths of the nodes concerned.
	Paths []string
	// Messages has the cause first, and then its echoes.
	Messages []console.Message
	// Cited is the rule of the static finding that explains it, or "". Suspects holds the rules that can.
	Cited    string
	Suspects []string
	// Traced is set when a message names its line, or a node, a method or a property that leads there.
	Traced bool
}

// Explain folds the messages of all peers into one finding for each cause, the worst first, each on the line most to blame.
// known looks a run-time path up in a session's snapshots, and is nil for log files.
// other counts the errors that have nothing to do with the network. Crashes are left to the caller.
func (s *Source) Explain(messages []console.Message, known func(path string) (Node, bool)) (causes []Cause, other int) {
	messages = slices.Clone(messages)
	slices.SortStableFunc(messages, func(a, b console.Message) int { return a.First.Compare(b.First) })
	var sightings []*sighting
	for _, message := range messages {
		if seen := (reader{s, messages, known}).sight(message); seen != nil {
			sightings = append(sightings, seen)
		} else if message.Kind == console.Error || message.Kind == console.ScriptError {
			other += message.Count
		}
	}
	for _, t := range threadsOf(sightings) {
		causes = append(causes, s.causeOf(t))
	}
	causes = joinSameMistake(causes)
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Severity, a.Severity) })
	return causes, other
}

func (s *Source) causeOf(t *thread) Cause {
	threads := t.withEchoes()
	cause := Cause{Suspects: s.suspectsOf(t), Paths: s.unspawnedPaths(t)}
	cause.Message, cause.Help, cause.Notes = t.fill(cmp.Or(t.wording.says, "Godot reports on {peers}: {text}")), t.wording.help, notesOf(threads)
	for _, member := range threads {
		// One failed lookup is like another, so their count is not this cause's own.
		if member == t || member.wording.topic != lookupFailed {
			cause.Severity = max(cause.Severity, member.severity())
		}
		if member.wording.topic == spawnerMissing && t.wording.topic == nodeMissing {
			cause.Message, cause.Help, cause.Suspects = member.fill(member.wording.says), member.wording.help, strings.Fields(member.wording.rules)
		}
		for _, seen := range member.all {
			cause.Messages = append(cause.Messages, seen.Message)
			for _, path := range seen.paths {
				cause.Paths = lists.AppendNew(cause.Paths, path)
			}
		}
	}
	sites := s.sitesOf(t)
	if send := t.hastySend(); send != nil && !t.excused() {
		sites = slices.Insert(sites, 0, site{at: send.At(), says: "an RPC is sent as soon as the node is added"})
		cause.Severity, cause.Help = max(cause.Severity, finding.Warning), "let a spawner make the node, or send the call on a node that every peer already has"
	}
	cause.Traced = len(sites) > 0 && !sites[0].guessed
	static := s.closest(cause.Suspects, func(static *finding.Finding, at project.Location) int { return t.closeness(static, at, sites) })
	if static != nil && t.excused() && t.wording.topic != noSession && t.wording != ownLookup {
		static = nil // Correct games print it then too, so a mistake is not the likeliest cause.
	}
	switch {
	case static != nil:
		cause.At, cause.Node, cause.Cited, cause.Help = static.At, static.Node, static.Rule, static.Help
		cause.Notes = append(cause.Notes, fmt.Sprintf("`check` reports %s at %s:%d: %s", static.Rule, path.Base(static.At.File.Path), static.At.Line(), static.Message))
		cause.Severity = max(cause.Severity, static.Severity)
		sites = lists.Filter(sites, func(other site) bool { return !other.guessed })
	case len(sites) == 0:
		cause.At = s.lastResort(t)
		if len(s.Games) > 0 {
			cause.Notes = append(cause.Notes, "the message leads to no line of the project, so this one only stands for its session")
		}
	default:
		cause.At = sites[0].at
		if sites[0].guessed {
			cause.Notes = append(cause.Notes, "the message names no line, so this one is inferred: "+sites[0].says)
		}
	}
	cause.relate(sites)
	if cause.At.File == nil || static != nil {
		return cause
	}
	for _, game := range s.Games {
		if project.Within(cause.At.File.Path, game.Root) {
			speller := spelling.At(game.Program, cause.At)
			cause.Message, cause.Help = speller.Text(cause.Message), speller.Text(cause.Help)
		}
	}
	return cause
}

// relate shows the first few sites that are on other lines.
func (c *Cause) relate(sites []site) {
	for _, other := range sites {
		shown := sameLine(c.At, other.at) || slices.ContainsFunc(c.Related, func(related finding.Related) bool { return sameLine(related.At, other.at) })
		if !shown && len(c.Related) < maxRelated {
			c.Related = append(c.Related, finding.Related{At: other.at, Message: other.says})
		}
	}
}

// sitesOf returns the line that was running, if one was, and then those that the message leads to.
func (s *Source) sitesOf(t *thread) []site {
	var sites []site
	if running := slices.IndexFunc(t.all, func(seen *sighting) bool { return len(seen.frames) > 0 }); running >= 0 && t.wording.topic != nodeMissing {
		sites = append(sites, site{at: t.all[running].frames[0].at, says: "Godot printed it during this line"})
	}
	if t.wording.sites == nil {
		return sites
	}
	running := len(sites) > 0
	return append(sites, lists.Filter(t.wording.sites(s, t.sighting), func(other site) bool { return !running || !other.guessed })...)
}

// lastResort returns the start of the session; with no project, the place as it was printed.
func (s *Source) lastResort(t *thread) project.Location {
	if sites := endpointSites(s, t.sighting); len(sites) > 0 {
		return sites[0].at
	}
	if games := s.gamesOf(t.Peer); len(games) > 0 {
		return settingsOf(games[0])
	}
	at := settingsOf(nil)
	if frames := gameFrames(t.Message); len(frames) > 0 {
		at.File.Path = fmt.Sprint(frames[0].Res, ":", frames[0].Line)
	}
	return at
}

// suspectsOf returns the rules that can explain a cause, the likeliest first.
func (s *Source) suspectsOf(t *thread) []string {
	suspects := strings.Fields(t.wording.rules)
	if len(suspects) == 0 && t.wording.harm != harmless {
		for _, rule := range manual.Causes(rules.All(), t.Text) {
			suspects = append(suspects, rule.Name)
		}
	}
	if t.Kind == console.ScriptError {
		for _, rule := range s.rulesAt(t.frames) {
			if rule.Severity > finding.Note {
				suspects = lists.AppendNew(suspects, rule.Name)
			}
		}
	}
	return suspects
}

// closeness says how closely a place of a static finding concerns the thread.
func (t *thread) closeness(static *finding.Finding, at project.Location, sites []site) int {
	method := t.part("method")
	switch {
	case slices.ContainsFunc(sites, func(own site) bool { return !own.guessed && sameLine(at, own.at) }),
		slices.ContainsFunc(t.frames, func(own frame) bool { return sameLine(at, own.at) }):
		return onBlamedLine
	case method != "" && strings.Contains(static.Message, "`"+method+"`"):
		return namesMethod
	case method != "" && strings.HasPrefix(static.Rule, "rpc-"), t.part("property") != "":
		return 0
	case t.spot.game != nil:
		return t.spot.concerns(at)
	case slices.ContainsFunc(t.frames, func(own frame) bool { return own.fn != nil && inFunction(at, own.fn) }),
		slices.ContainsFunc(sites, func(own site) bool { return sameLine(at, own.at) }):
		return inMaker
	case len(t.frames) == 0 && t.part("name") == "" || t.wording.anywhere:
		return inProject
	}
	return 0
}

// unspawnedPaths returns where the nodes are that a spawner refused for their names, which is all that the message has.
func (s *Source) unspawnedPaths(t *thread) []string {
	if t.wording.topic != reservedName {
		return nil
	}
	var paths []string
	for _, game := range s.gamesOf(t.Peer) {
		for _, way := range s.makersOf(game) {
			if way.add == nil || way.spawner == nil || way.fitsName(game, t.part("name")) == 0 {
				continue
			}
			for _, parent := range game.Tree.PlacesOfValue(way.parent) {
				for _, text := range t.Texts() {
					if !strings.Contains(parent.Path, tree.AnyName) {
						paths = lists.AppendNew(paths, path.Join(parent.Path, t.wording.capture(text, "name")))
					}
				}
			}
		}
	}
	return paths
}

// joinSameMistake makes one cause of those that one static finding explains.
func joinSameMistake(causes []Cause) []Cause {
	var joined []Cause
	for _, cause := range causes {
		index := slices.IndexFunc(joined, func(other Cause) bool { return cause.Cited != "" && other.Cited == cause.Cited && other.At == cause.At })
		if index < 0 {
			joined = append(joined, cause)
			continue
		}
		first := &joined[index]
		first.Severity = max(first.Severity, cause.Severity)
		first.Paths, first.Messages = append(first.Paths, cause.Paths...), append(first.Messages, cause.Messages...)
		// The citation is the last note of each.
		first.Notes = append(first.Notes[:len(first.Notes)-1], cause.Notes...)
	}
	return joined
}
