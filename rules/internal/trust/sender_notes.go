package trust

import (
	"slices"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

// senderNote is a finding of unchecked-sender that is only a note.
type senderNote struct {
	rule.Report
	rpc    *netops.RPC
	change *taint.Change
	grave  bool
}

// grantsMore reports whether an RPC may let a modified client do more than an honest one.
// It does not if it takes nothing, and is every player's way to act on an autoload or a level.
func (p *pass) grantsMore(rpc *netops.RPC) bool {
	class := rpc.Func.Class
	shared := len(class.Nodes()) == 1 && p.Tree.IsPermanent(class.Nodes()[0]) && !p.Tree.PeerOwned(class.Nodes()[0])
	return len(rpc.Func.Params) > 0 || !shared ||
		!slices.ContainsFunc(p.Ops.SendsOf(class, rpc.Name), func(send *netops.Send) bool {
			return p.Runs.PeersAt(send.Func, send.Syntax)&role.Client != 0
		})
}

// foldNotes makes one finding of each script's notes, at the first grave one.
// The others are withheld and not dropped, so that a baseline keeps their entries.
func foldNotes(notes []senderNote) {
	byScript := map[*project.Script][]senderNote{}
	for _, note := range notes {
		// A suppression is meant for one RPC, and must neither hide nor leave the others.
		if script := note.rpc.Func.Class.Script; !note.Competitive && !script.NamesLinter {
			byScript[script] = append(byScript[script], note)
		}
	}
	for _, alike := range byScript {
		if len(alike) == 1 {
			continue
		}
		slices.SortFunc(alike, func(a, b senderNote) int { return a.At.Start - b.At.Start })
		lead := max(slices.IndexFunc(alike, func(note senderNote) bool { return note.grave }), 0)
		first := alike[lead]
		var names []string
		for _, note := range slices.Delete(alike, lead, lead+1) {
			note.Competitive, names = true, append(names, note.rpc.Name)
			first.Related(note.At, "`%s` %s", note.rpc.Name, note.change.Describe())
			// These are the RPCs that were folded into the note already.
			for _, related := range note.Finding.Related {
				if related.At != note.change.At() {
					first.Related(related.At, "%s", related.Message)
				}
			}
		}
		first.Message += "; the same goes for " + rule.List(names)
	}
}
