package netops

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/tscn"
)

// HeldTypes names every type that the property's value can have, or returns nil if that is unknown.
func (r *Replicated) HeldTypes() []string {
	switch {
	case r.Var != nil && r.Var.Name == r.Name:
		return r.Var.HeldTypes()
	case r.Type.Name != "":
		return []string{r.Type.Name}
	case r.Var != nil || r.Node == nil:
		return nil
	}
	if member, found := engine.Lookup("Node3D", r.Name); found && member.Kind == engine.Property && inModel(r.Node) {
		return []string{member.Type}
	}
	// The class table lacks what a class makes at run time, such as an AnimationTree's parameters, but scenes store them.
	setting, stored := r.Node.Property(r.Name)
	if !stored {
		return nil
	}
	switch value := setting.Value; {
	case value.Kind == tscn.Bool:
		return []string{"bool"}
	case value.Kind == tscn.Number:
		return []string{"int", "float"}
	case value.Kind == tscn.String:
		return []string{"String"}
	case value.Kind == tscn.Call && engine.IsVariantType(value.Text):
		return []string{value.Text}
	}
	return nil
}

// inModel reports whether a node comes from an imported 3D model.
func inModel(node *project.Node) bool {
	for ; node != nil && node.Class() == ""; node = node.Parent {
		if slices.ContainsFunc(node.Layers, instancesModel) {
			return true
		}
	}
	return false
}

func instancesModel(decl *project.Decl) bool {
	if decl.Section == nil {
		return false
	}
	file := decl.Scene.Reference(decl.Section.Attr("instance"))
	return slices.Contains([]string{".glb", ".gltf", ".fbx", ".blend", ".dae", ".obj"}, strings.ToLower(path.Ext(file)))
}

// LeastSize returns the fewest bytes that the property's value takes, and the resize that makes it so many, if any.
func (r *Replicated) LeastSize(graph *flow.CallGraph) (bytes int, resize *resolve.Call) {
	size := engine.WireSizeOf(r.Type.Name)
	if size.Sizing != engine.SizeVaries || r.Var == nil || r.Var.Name != r.Name {
		return size.Least, nil
	}
	g := r.Var.Func.Program()
	calls := lists.Filter(g.Calls("resize", "clear", "assign", "erase", "remove_at", "pop_back", "pop_front", "pop_at"), func(call *resolve.Call) bool {
		return flow.LastName(call.Receiver) == r.Name
	})
	if len(calls) != 1 || calls[0].Name != "resize" || calls[0].Func.Variable(calls[0].Receiver) != r.Var ||
		slices.ContainsFunc(g.Writes(r.Name), func(write *resolve.Write) bool { return write.Key == nil }) {
		return size.Least, nil
	}
	atStart := graph.Paths(flow.Search{From: api.Start, Avoid: flow.Unsure | flow.OtherObject | flow.Remote})
	if !atStart.Reach(calls[0].Func, calls[0].Syntax) {
		return size.Least, nil
	}
	const most = 1 << 24 // Keeps the product from overflowing.
	if length, known := calls[0].Arg(0).Int(); known && length > 0 {
		return size.Least + int(min(length, most))*size.Element, calls[0]
	}
	return size.Least, nil
}
