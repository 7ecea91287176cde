package netmap

import (
	"math"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

var intervalNames = [...]string{netops.Always: "replication_interval", netops.OnChange: "delta_interval"}

// interval is nil if code may set it to anything but one constant.
func (s placedSync) interval(mode netops.Mode) *float64 {
	if mode == netops.Never {
		return new(0.0)
	}
	writes := s.Writes(intervalNames[mode])
	if len(writes) == 0 {
		return s.storedInterval(mode)
	}
	if seconds, known := writes[0].Assigned().Number(); known && len(writes) == 1 && s.Is(writes[0].On()) && isInterval(seconds) {
		return &seconds
	}
	return nil
}

func (s placedSync) storedInterval(mode netops.Mode) *float64 {
	if s.node != nil {
		if setting, stored := s.node.Property(intervalNames[mode]); stored {
			if seconds, ok := setting.Value.Float(); ok && isInterval(seconds) {
				return &seconds
			}
			return nil
		}
	}
	return new(0.0)
}

// intervals returns the shortest and the longest that the interval ever is, which are 0 and infinity if it is unknown.
func (s placedSync) intervals(mode netops.Mode) (shortest, longest float64) {
	writes, stored := s.Writes(intervalNames[mode]), s.storedInterval(mode)
	var values []float64
	if !slices.ContainsFunc(writes, s.setsUp) {
		if stored == nil {
			return 0, math.Inf(1)
		}
		values = append(values, *stored)
	}
	for _, write := range writes {
		seconds, known := write.Assigned().Number()
		if !known || !isInterval(seconds) {
			return 0, math.Inf(1)
		}
		values = append(values, seconds)
	}
	return slices.Min(values), slices.Max(values)
}

// setsUp reports whether a write is sure to replace the stored value before anything is sent.
func (s placedSync) setsUp(write *resolve.Write) bool {
	early := slices.Contains([]string{"_init", "_enter_tree", "_ready"}, write.Func.Name) || s.Made != nil && s.Made.Func == write.Func
	return early && s.Is(write.On()) && len(write.On().Nodes) <= 1 && slices.ContainsFunc(write.Func.Syntax.Body.Stmts, func(stmt parser.Stmt) bool {
		return stmt.Range() == write.Syntax.Range()
	})
}

// isInterval rules out the negative, infinite and NaN values that a file can hold.
func isInterval(seconds float64) bool { return seconds >= 0 && seconds < 1e9 }

func (s placedSync) filtered() bool {
	if s.node != nil {
		if setting, stored := s.node.Property("public_visibility"); stored && !setting.Value.IsTrue() {
			return true
		}
	}
	// Peer 0 stands for the public.
	hidesFromAll := func(call *resolve.Call) bool { return call.Arg(0).Const == int64(0) && call.Arg(1).Const != true }
	return len(s.Writes("public_visibility"))+len(s.Calls("set_visibility_public"))+len(s.Calls("add_visibility_filter")) > 0 ||
		slices.ContainsFunc(s.Calls("set_visibility_for"), hidesFromAll)
}

// spawnHidden reports whether a peer may lack the whole unit, as it does when no synchronizer of the root is visible to it.
func (u *unit) spawnHidden() bool {
	ofRoot := lists.Filter(u.syncs, func(s placedSync) bool {
		return s.node != nil && s.node.Find(netops.RootPathOf(s.node)) == u.root && u.root != nil
	})
	return len(u.Spawners) > 0 && len(ofRoot) > 0 && !slices.ContainsFunc(ofRoot, func(s placedSync) bool { return !s.filtered() })
}

// mayStop reports whether the synchronizer may be out of the tree, or have no root, while its unit exists.
func (s placedSync) mayStop(g *model.Game, root *project.Node) bool {
	if slices.ContainsFunc(s.BrokenRoots(), func(broken netops.BrokenRoot) bool { return broken.Node == s.node }) {
		return true
	}
	return slices.ContainsFunc(g.API.Calls(g.Program, api.FreesNode, api.RemovesChild), func(call *resolve.Call) bool {
		removed := call.On()
		if g.API.Call(call).Does == api.RemovesChild {
			removed = call.Arg(0)
		}
		for node := s.node; node != nil && node != root; node = node.Parent {
			if removed.Holds(node) {
				return true
			}
		}
		return s.node == nil && s.Is(removed)
	})
}
