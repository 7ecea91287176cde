package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/trail"
)

// edit replaces a range of a file. Its text has no line end, so that line numbers hold, and no quote, so that it fits a script built into a scene.
type edit struct {
	start, end int
	text       string
}

type edits map[*project.File][]edit

func (e edits) insert(file *project.File, offset int, text string) {
	e[file] = append(e[file], edit{offset, offset, text})
}

func (e edits) replace(at project.Location, text string) {
	if !strings.Contains(at.Text(), "\n") {
		e[at.File] = append(e[at.File], edit{at.Start, at.End, text})
	}
}

func apply(text string, list []edit) []byte {
	// A hook that goes before a statement comes before one that wraps its first word.
	slices.SortStableFunc(list, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(strings.Count(b.text, ";"), strings.Count(a.text, ";")), cmp.Compare(a.end, b.end))
	})
	var out []byte
	done := 0
	for _, change := range list {
		out = append(append(out, text[done:change.start]...), change.text...)
		done = change.end
	}
	return append(out, text[done:]...)
}

// redirectPeers turns `peer.create_client(…)` into `GdnetlintPlay.redirect(peer).create_client(…)`.
func redirectPeers(game *model.Game, changes edits) {
	for _, call := range game.Calls("create_server", "create_client") {
		on := call.On()
		hook := "GdnetlintPlay.redirect("
		if callees, sure := call.Callees(); sure && len(callees) > 0 {
			continue
		} else if !on.Is("ENetMultiplayerPeer") && !on.Is("WebSocketMultiplayerPeer") {
			hook = "GdnetlintPlay.redirect_if_peer("
			if call.Receiver == nil || on.Name != "" && !mayBePeer(on) {
				continue
			}
		}
		if call.Receiver == nil {
			changes.insert(call.At().File, call.At().Start, hook+"self).")
			continue
		}
		receiver := call.Func.Locate(call.Receiver)
		changes.insert(receiver.File, receiver.Start, hook)
		changes.insert(receiver.File, receiver.End, ")")
	}
}

func mayBePeer(value *resolve.Value) bool {
	return value.MayBe("ENetMultiplayerPeer") || value.MayBe("WebSocketMultiplayerPeer")
}

// redirectLaunch lets each peer be given its own arguments, and keeps a player from noticing that it has no window.
func redirectLaunch(game *model.Game, changes edits) {
	for _, call := range trail.ArgumentReads(game) {
		changes.replace(call.At(), "GdnetlintPlay.arguments()")
	}
	for _, call := range game.Calls("get_name") {
		if call.Receiver != nil && call.Func.Text(call.Receiver) == "DisplayServer" {
			changes.replace(call.At(), "GdnetlintPlay.display_name()")
		}
	}
}

// hookRPCs has each RPC report that it runs, and with what.
func (f *Fitting) hookRPCs(game *model.Game, changes edits) {
	hooked := map[*resolve.Func]bool{}
	for _, rpc := range game.Ops.RPCs() {
		fn := rpc.Func
		if hooked[fn] || fn.Class.IsCSharp() || fn.Syntax.Static || len(fn.Syntax.Body.Stmts) == 0 {
			continue
		}
		hooked[fn] = true
		var params []string
		for _, param := range fn.Params {
			params = append(params, param.Name)
		}
		first := fn.Locate(fn.Syntax.Body.Stmts[0])
		changes.insert(first.File, first.Start, fmt.Sprintf("GdnetlintPlay.heard(self, %d, [%s]); ", len(f.RPCs), strings.Join(params, ", ")))
		f.RPCs = append(f.RPCs, rpc)
	}
}
