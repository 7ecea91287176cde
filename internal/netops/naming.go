package netops

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Naming says whether code names a node.
type Naming struct {
	// Given is set when code names the node, or may.
	Given bool
	// Write is the assignment, if there is just one.
	Write *resolve.Write
	// Fixed is the name, if it is always the same.
	Fixed string
}

// Naming returns how the added node gets its name.
func (g *Game) Naming(add *Add) Naming {
	return add.naming.Get(func() Naming {
		var writes []*resolve.Write
		for _, write := range g.namingsFor(add) {
			on := write.On()
			switch {
			case on.SharesOrigin(add.Child), on.Self && MayRun(add.Child, on.Class):
				writes = append(writes, write)
			case on.Partial && on.MayBe("Node") && !on.Self && g.mayName(write, add):
				return Naming{Given: true}
			}
		}
		if len(writes) != 1 {
			return Naming{Given: len(writes) > 0}
		}
		fixed, _ := writes[0].Assigned().Text()
		return Naming{Given: true, Write: writes[0], Fixed: fixed}
	})
}

// namings holds the writes of a node's name: by what makes the node and, where that may not be all, in a list.
type namings struct {
	byOrigin map[resolve.Expr][]*resolve.Write
	vague    []*resolve.Write
}

// namingsFor returns the writes of a name that may concern an added node.
func (g *Game) namingsFor(add *Add) []*resolve.Write {
	all := g.namings.Get(func() namings {
		all := namings{byOrigin: map[resolve.Expr][]*resolve.Write{}}
		for _, write := range g.Writes("name") {
			if on := write.On(); on.Self || on.Partial {
				all.vague = append(all.vague, write)
				continue
			}
			for _, origin := range write.On().Origins {
				all.byOrigin[origin] = append(all.byOrigin[origin], write)
			}
		}
		return all
	})
	var writes []*resolve.Write
	for _, origin := range add.Child.Origins {
		for _, write := range all.byOrigin[origin] {
			writes = lists.AppendNew(writes, write)
		}
	}
	return append(writes, all.vague...)
}

// MayRun reports whether a node can run a class's code. One whose script is known exactly runs no subclass's.
func MayRun(node *resolve.Value, class *resolve.Class) bool {
	return slices.ContainsFunc(node.Classes, func(own *resolve.Class) bool {
		return own.Derives(class) || !node.Exact && class.Related(own)
	})
}

// mayName reports whether a write to the name of an unknown node is close enough to an add to concern its node.
func (g *Game) mayName(write *resolve.Write, add *Add) bool {
	if slices.ContainsFunc(add.Child.Classes, write.On().Class.Related) {
		return true
	}
	if write.Func == add.Func {
		return len(write.On().Origins) == 0
	}
	sure, possible := g.CallsOf(write.Func)
	return slices.ContainsFunc(slices.Concat(sure, possible), func(call *resolve.Call) bool {
		return slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return call.Func.Eval(arg).SharesOrigin(add.Child) })
	})
}

// MayBeOfClass reports whether a value has a related class, or may have one that is not known.
func MayBeOfClass(value *resolve.Value, class *resolve.Class) bool {
	return slices.ContainsFunc(value.Classes, class.Related) || value.Partial && value.Class == nil
}
