package mapview

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
)

// carrierTerms are by [netmap.State.Carrier].
var carrierTerms = map[string]term{
	"synchronizer": {"synchronizer", "It sends the value that its authority has."},
	"rpc":          {"RPC", "An RPC changes it on the peers that it is sent to."},
	"setter":       {"setter", "It changes when another, replicated value arrives."},
	"spawn-data":   {"spawn only", "It is sent once, when the node is spawned on a peer."},
	"animation":    {"animation", "An animation drives it, and what is playing is sent."},
	"derived":      {"worked out", "Each peer works it out from a value that is sent."},
	"nothing":      {"nothing", "Each peer keeps its own value, which is right if only the writer needs it."},
	netmap.Unknown: {netmap.Unknown, "The map cannot tell."},
}

var writerTerms = []term{
	{"owner", "The peer that has authority over the node, or whose player it is."},
	{"receivers", "The peers at which an RPC arrives."},
}

// stateTerms defines the words that a table of state uses.
func stateTerms(values []netmap.State) (terms []term) {
	for _, value := range values {
		for _, writer := range writerTerms {
			if slices.ContainsFunc(value.Writers, func(w netmap.Writer) bool { return w.By == writer.Word }) {
				terms = lists.AppendNew(terms, writer)
			}
		}
	}
	for _, value := range values {
		terms = lists.AppendNew(terms, carrierTerms[value.Carrier])
	}
	return append(terms, term{"late joiner", "A player who connects after the value has changed."})
}

func stateName(value netmap.State) string {
	if value.Node == "." {
		return value.Name
	}
	return value.Node + ":" + value.Name
}

// stateWriters words who changes a value, as in "server (heal, hurt); owner (rest)".
func stateWriters(value netmap.State) string {
	var sides []string
	funcs := map[string][]string{}
	for _, writer := range value.Writers {
		sides, funcs[writer.By] = lists.AppendNew(sides, writer.By), lists.AppendNew(funcs[writer.By], writer.Name)
	}
	for i, side := range sides {
		sides[i] = side + " (" + few(funcs[side]) + ")"
	}
	return cmp.Or(strings.Join(sides, "; "), "no script after the start")
}

func (t terminal) state(u netmap.Unit) {
	if len(u.State) > 0 {
		t.row()
		t.columns("  STATE", "CARRIED BY", "LATE JOINER GETS IT", "WRITTEN BY")
	}
	for _, value := range u.State {
		t.row("  "+stateName(value), carrierTerms[value.Carrier].Word, value.LateJoiner, stateWriters(value))
	}
}

// projectState returns the state of all units, whose words are defined once for a project.
func projectState(units []netmap.Unit) (values []netmap.State) {
	for _, u := range units {
		values = append(values, u.State...)
	}
	return values
}

func (t terminal) stateTerms(p netmap.Project) {
	if values := projectState(p.Units); len(values) > 0 {
		t.row()
		t.label("Words in the tables of state")
		t.terms("  ", stateTerms(values))
	}
}
