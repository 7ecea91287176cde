package runs

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Misnaming is a node that takes its authority from its name, and enters the tree with a name that is no peer id.
type Misnaming struct {
	At       project.Location
	Scene    *project.Scene
	Handover *netops.SetAuthority
	// Write is nil if nothing names the node. Late is set if it comes after the name is read.
	Write *resolve.Write
	Late  bool
}

// Misnamed returns what is wrong with the name of an added node that takes its authority from it, or nil.
func (g *Game) Misnamed(add *netops.Add) *Misnaming {
	for _, scene := range add.Scenes {
		h := g.Ops.AuthorityFromName(scene)
		if h == nil || !h.IsName() || !g.Unconditional(h.Func, h.Syntax) {
			continue
		}
		// An instance beside those that have proper names is a preview, or is for offline play.
		if !g.forPeer(add) && (len(g.Ops.AddsOf(scene)) > 1 || g.GuardAt(add.Func, add.Syntax) == Opaque) {
			continue
		}
		strict := h.Func.Class.IsCSharp()
		switch naming := g.Ops.Naming(add); {
		case !naming.Given && !namedOne(scene.Root().Name, strict):
			return &Misnaming{At: add.At(), Scene: scene, Handover: h}
		case naming.Write == nil:
		case g.Ops.SpawnerFor(add, scene) == nil && g.namedLate(add, naming.Write) && g.During(h.Call, api.EnterTree|api.Ready) != nil:
			return &Misnaming{naming.Write.At(), scene, h, naming.Write, true}
		case spoilsID(naming.Write, strict):
			return &Misnaming{naming.Write.At(), scene, h, naming.Write, false}
		}
	}
	return nil
}

func (g *Game) namedLate(add *netops.Add, write *resolve.Write) bool {
	graph := g.Flow.Graph(add.Func)
	return add.Name != "instantiate" && !add.Deferred && write.Func == add.Func && write.At().Start > add.At().Start &&
		graph.Reaches(add.Syntax, write.Syntax) && !strings.HasSuffix(calledName(write), "deferred")
}

func calledName(write *resolve.Write) string {
	if call, ok := write.Syntax.(*parser.Call); ok {
		return flow.LastName(call.Fun)
	}
	return ""
}

// namedOne reports whether to_int() reads a name as the server's id. It skips all but digits, unless it is strict, as C#'s is.
func namedOne(name string, strict bool) bool {
	if strict {
		return name == "1"
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), "") == "1"
}

// spoilsID reports whether to_int() of the name that a write gives cannot be a peer's id.
func spoilsID(write *resolve.Write, strict bool) bool {
	if fixed, known := write.Assigned().Text(); known {
		return !namedOne(fixed, strict)
	}
	return flow.Contains(write.Func, write.Value, func(part resolve.Expr) bool {
		switch part.Func.Parent(part.Syntax).(type) {
		case *parser.Index, *parser.Ternary:
			return false
		}
		holder, _ := part.Func.Parent(part.Syntax).(*parser.Call)
		if holder != nil && flow.LastName(holder.Fun) != "str" {
			return false
		}
		if text, ok := part.Syntax.(*parser.String); ok {
			if sum, joined := part.Func.Parent(part.Syntax).(*parser.Binary); strict && joined && sum.Op == "+" {
				return strings.Trim(text.Value, "0 ") != ""
			}
			// Digits join the id's, and a dash before it makes it negative.
			prefix, _, _ := strings.Cut(strings.ReplaceAll(text.Value, "{", "%"), "%")
			return strings.ContainsAny(prefix, "123456789") || strings.HasSuffix(prefix, "-") && part.At().Start <= write.Func.Locate(write.Value).Start+len("str(")
		}
		call, ok := part.Syntax.(*parser.Call)
		return ok && slices.Contains([]string{"get_child_count", "get_instance_id", "randi"}, flow.LastName(call.Fun))
	})
}
