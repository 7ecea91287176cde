package compat

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
)

func declaration(rpc *netops.RPC) project.Location {
	return rpc.Func.Class.Script.Locate(rpc.Func.Syntax.Name)
}

func (c *comparison) compareTables(old, now *site) {
	for _, name := range old.names {
		if before, after := old.table.ByName[name], now.table.ByName[name]; after != nil && soundHeader(before.Func) && soundHeader(after.Func) {
			c.counterparts[declaration(before)] = append(c.counterparts[declaration(before)], after)
			c.counterparts[declaration(after)] = append(c.counterparts[declaration(after)], before)
		}
	}
	mends := func(partner *tree.RPCNode) bool { return slices.Equal(partner.Table.Names, now.names) }
	if slices.Equal(old.names, now.names) || slices.ContainsFunc(c.old.Wire.Counterparts(old.table.Class), mends) {
		return
	}
	added, removed := without(now.names, old.names), without(old.names, now.names)
	found := change{what: fmt.Sprint(added, removed), path: now.path, was: nearest(old.table, slices.Concat(removed, added)[0]), Finding: finding.Finding{
		Rule: rpcList, Severity: finding.Warning, At: nearest(now.table, slices.Concat(added, removed)[0]),
		Help: "keep the released RPC names and give new ones names that sort last, or turn old builds away when they connect",
	}}
	if shifted(old.names, now.names) {
		found.Severity = finding.Error
	}
	var effects []string
	for _, effect := range []string{landings(old.names, now.names, oldToNew()), landings(now.names, old.names, newToOld())} {
		if effect != "" {
			effects = append(effects, effect)
		}
	}
	found.Message = fmt.Sprintf("the RPC list of `%s` %s: %s", now.label, edits(old.names, now.names), strings.Join(effects, "; "))
	c.changes = append(c.changes, found)
}

// shifted reports whether an entry of both lists has another index in each.
func shifted(old, now []string) bool {
	for i, name := range old {
		if slices.Contains(now, name) && (i >= len(now) || now[i] != name) {
			return true
		}
	}
	return false
}

// nearest returns the declaration of an RPC or, if the table lacks it, of the one that has its index.
func nearest(table *netops.Table, name string) project.Location {
	if len(table.Names) == 0 {
		return table.Class.At()
	}
	index, _ := slices.BinarySearch(table.Names, name)
	return declaration(table.ByName[table.Names[min(index, len(table.Names)-1)]])
}

// landings says what becomes of the entries that are sent by index; "" if all arrive.
func landings(sent, received []string, way direction) string {
	var parts []string
	for i, name := range sent {
		switch {
		case i >= len(received):
			parts = append(parts, quoted(name)+" is dropped")
		case received[i] != name:
			parts = append(parts, quoted(name)+" arrives as "+quoted(received[i]))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("from %s build to %s one, %s", way.sender, way.receiver, list(parts))
}

// compareCalls finds the calls that their own version accepts and the other refuses.
// It goes by the calls, since a sender's own parameters and permission do not matter.
func (c *comparison) compareCalls(game *model.Game, way direction) {
	for _, sender := range append([]*model.Game{game}, game.Partners()...) {
		for _, send := range sender.Ops.Sends() {
			receivers, sure := sender.Wire.Receivers(send)
			if !sure {
				receivers = sender.Wire.PossibleReceivers(send)
			}
			if !sure && len(receivers) != 1 || flow.IsTestOrEditorCode(send.Func) {
				continue
			}
			for _, own := range receivers {
				for _, other := range c.counterparts[declaration(own)] {
					c.compareCall(sender, send, own, other, way)
				}
			}
		}
	}
}

func (c *comparison) compareCall(sender *model.Game, send *netops.Send, own, other *netops.RPC, way direction) {
	report := func(rule, reason, help string) {
		old, now := own, other
		var related []finding.Related
		if way == newToOld() {
			old, now = other, own
			related = []finding.Related{{At: send.At(), Message: "the call"}}
		}
		c.changes = append(c.changes, change{what: own.Name, was: declaration(old), Finding: finding.Finding{
			Rule: rule, Severity: finding.Error, At: declaration(now), Related: related,
			Message: fmt.Sprintf("%s build drops the calls of `%s` from %s one: %s", way.receiver, own.Name, way.sender, reason),
			Help:    help + ", or turn old builds away when they connect",
		}})
	}
	if reason := misfit(send, other); reason != "" && misfit(send, own) == "" {
		report(signature, reason, "keep the released parameters and put the new ones in an RPC whose name sorts last")
	}
	if own.Certain && other.Certain && own.AnyPeer && !other.AnyPeer && fromOthers(sender, send) {
		report(permission, "it takes them only from the node's authority", "keep the released permission")
	}
}

// misfit says why an RPC certainly refuses a call's arguments, or returns "".
func misfit(send *netops.Send, rpc *netops.RPC) string {
	if !send.Counted {
		return ""
	}
	if rpc.Func.Flaw().Kind != 0 {
		return "it has a signature that the engine cannot call"
	}
	if !rpc.Takes(len(send.Args)) {
		least, most := rpc.Arity()
		if len(send.Args) < least {
			return fmt.Sprintf("they have too few arguments (%d, and it needs %d)", len(send.Args), least)
		}
		return fmt.Sprintf("they have too many arguments (%d, and it takes %d)", len(send.Args), most)
	}
	if rpc.Coerces() {
		return ""
	}
	for i, arg := range send.Args {
		if rpc.Refuses(i, arg) {
			return fmt.Sprintf("argument %d does not convert to its `%s`", i+1, netops.ParamType(rpc.Func.Params[i]).Name)
		}
	}
	return ""
}

// fromOthers reports whether a peer without authority over the node is known to make a call.
func fromOthers(game *model.Game, send *netops.Send) bool {
	reach := game.Runs.ReachAt(send.Func, send.Syntax)
	if send.On.Self && reach.Surely(role.Others) {
		return true
	}
	id, known := send.PeerID()
	fromClient := reach.May&role.Client != 0 && (known && id == 1 || reach.Surely(role.Client))
	return fromClient && len(send.On.Nodes) > 0 &&
		!slices.ContainsFunc(send.On.Nodes, func(node *project.Node) bool { return game.Tree.OwnerOf(node) != tree.ServerOwned })
}
