package mapview

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
)

const (
	// mayBeMore follows the requests of a project that the map shows in part.
	mayBeMore = "There may be more: this map leaves out part of the project."
	// notForClients is the title of the requests that the game's own clients do not make.
	notForClients    = "Open to clients, but meant for the server to send"
	whyNotForClients = "Only the server is seen to send these, or they refuse clients. A modified client can still send them, " +
		"and the server runs each one whose sender is not \"server only\"."
	// fewItems is how many nodes, effects or writers a cell names.
	fewItems = 4
)

// term is a word of the map, and what it means.
type term struct{ Word, Meaning string }

// verdictTerms are in the order in which a reviewer should read the requests.
var verdictTerms = []term{
	{netmap.NotChecked, "Any client can call it, and who called decides nothing before it acts."},
	{netmap.Unknown, "The sender's id goes where the map cannot follow, a test of it covers only a part, or its code or mode was not understood."},
	{netmap.ForSender, "It looks the sender up, uses its id to choose what changes or to say who acted, or only answers it. The arguments may still be false."},
	{netmap.Checked, "It acts only after a test that the sender is a certain peer, or is in a list. The map does not judge whom that admits."},
	{netmap.OwnerOnly, "Godot accepts it only from the peer that has authority over the node."},
	{netmap.ChangesNothing, "Any client can call it, but on the server it is empty or only prints."},
	{netmap.ServerOnly, "It acts only if the server sent it, so a client's call does nothing."},
}

// requestList is a server's requests, arranged for reading.
type requestList struct {
	ForClients, Others []netmap.Request
	// Terms defines the verdicts that occur.
	Terms []term
}

func listRequests(requests []netmap.Request) (list requestList) {
	for _, verdict := range verdictTerms {
		alike := lists.Filter(requests, func(r netmap.Request) bool { return r.Verdict == verdict.Word })
		if len(alike) > 0 {
			list.Terms = append(list.Terms, verdict)
		}
		for _, r := range alike {
			if r.ForClients {
				list.ForClients = append(list.ForClients, r)
			} else {
				list.Others = append(list.Others, r)
			}
		}
	}
	return list
}

func requestWords() map[string]any {
	return map[string]any{
		"mayBeMore":        func() string { return mayBeMore },
		"notForClients":    func() string { return notForClients },
		"whyNotForClients": func() string { return whyNotForClients },
		"listRequests":     listRequests,
		"requestTable":     func(p any, rows []netmap.Request) map[string]any { return map[string]any{"Part": p, "Rows": rows} },
		"requestNodes":     requestNodes,
		"requestCallers":   requestCallers,
		"stubNote":         stubNote,
		"effects":          effects,
		"stateName":        stateName,
		"stateWriters":     stateWriters,
		"stateTerms":       stateTerms,
		"projectState":     projectState,
		"carrier":          func(s netmap.State) string { return carrierTerms[s.Carrier].Word },
	}
}

// few joins the first items of a list, and counts the rest.
func few(items []string) string {
	if len(items) > fewItems+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:fewItems], ", "), len(items)-fewItems)
	}
	return strings.Join(items, ", ")
}

func requestNodes(r netmap.Request) string {
	var names []string
	for _, on := range r.Nodes {
		name := path.Base(on.Unit)
		if on.Node != "." {
			name = on.Node + " in " + name
		}
		names = append(names, name)
	}
	return few(names)
}

func requestCallers(r netmap.Request) string {
	var names []string
	for _, caller := range r.Callers {
		names = lists.AppendNew(names, caller.Name)
	}
	return cmp.Or(few(names), "no known caller")
}

// stubNote says why an RPC has no callers, or is "" if it is no stub.
func stubNote(handlers []netmap.Place) string {
	var files []string
	for _, at := range handlers {
		files = append(files, fmt.Sprintf("%s:%d", path.Base(at.Path), at.Line))
	}
	if len(files) == 0 {
		return ""
	}
	return "an empty stub; calls go to " + few(files)
}

// effects words what a request does, as in "changes gold, stock; sends bought".
func effects(r netmap.Request) string {
	var verbs []string
	names := map[string][]string{}
	for _, effect := range r.Effects {
		verbs, names[effect.Does] = lists.AppendNew(verbs, effect.Does), append(names[effect.Does], effect.Name)
	}
	for i, verb := range verbs {
		verbs[i] = strings.TrimSpace(verb + " " + few(names[verb]))
	}
	if r.Verdict == netmap.ChangesNothing {
		return "nothing"
	}
	return cmp.Or(strings.Join(verbs, "; "), "no change that the map follows")
}

// requestsSummary is what the opening summary says of a server's requests.
func requestsSummary(p netmap.Project) string {
	unchecked := lists.Filter(p.Requests, func(r netmap.Request) bool { return r.Verdict == netmap.NotChecked })
	switch {
	case len(p.Requests) > 0:
		return fmt.Sprintf("%d that a client can send, %d with no check of the sender", len(p.Requests), len(unchecked))
	case p.Partial:
		return "none in the part that this map shows"
	}
	return "none"
}

func (t terminal) requests(p netmap.Project) {
	list := listRequests(p.Requests)
	switch {
	case len(p.Requests) > 0:
		t.label("What a client can ask of the server")
	case p.Partial:
		t.row("What a client can ask of the server is unknown: this map leaves out part of the project.")
		return
	default:
		t.row("Clients can call no RPC on the server.")
		return
	}
	t.requestRows("  ", list.ForClients)
	if len(list.Others) > 0 {
		t.label("  " + notForClients)
		t.label("    " + whyNotForClients)
		t.requestRows("    ", list.Others)
	}
	if p.Partial {
		t.label("  " + mayBeMore)
	}
	t.terms("  ", list.Terms)
}

// requestRows gives a request three lines, since one would be too wide for a terminal.
func (t terminal) requestRows(indent string, requests []netmap.Request) {
	for _, r := range requests {
		t.row(fmt.Sprintf("%s%s(%s)  %s", indent, r.Name, strings.Join(r.Parameters, ", "), r.Verdict))
		t.row(fmt.Sprintf("%s    %s on %s, %s; called from: %s", indent, r.Mode, requestNodes(r), t.place(r.At), requestCallers(r)))
		t.row(indent + "    does: " + effects(r))
	}
}

func (t terminal) terms(indent string, terms []term) {
	for _, defined := range terms {
		t.label(indent+defined.Word+":", defined.Meaning)
	}
}
