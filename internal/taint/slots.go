package taint

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// slot is where in a container a value lies.
type slot struct {
	kind slotKind
	// key is a constant text or position, or nil if it can be any.
	key any
}

type slotKind uint8

const (
	// entry is `box[key]` or `box.key`, of an array or a dictionary.
	entry slotKind = iota + 1
	// element is what is known to be in an array.
	element
	// dictKey is a key of a dictionary.
	dictKey
	// looped is what `for x in box` reads: an element or a key.
	looped
	// anywhere is any key, value or element.
	anywhere
)

// finds reports whether reading this slot can give what was stored in another.
func (s slot) finds(stored slot) bool {
	switch {
	case s.kind == anywhere:
		return true
	case s.kind == looped:
		return stored.kind != entry
	case s.kind == dictKey || stored.kind == dictKey:
		return s.kind == stored.kind
	}
	if _, named := s.key.(string); named && stored.kind == element {
		return false
	}
	return s.key == nil || stored.key == nil || s.key == stored.key
}

func entryAt(fn *resolve.Func, key parser.Expr) slot { return slot{entry, fn.Eval(key).Const} }

// nesting is the slots around a value, outermost first. It has a fixed size because `list = [list]` can nest without end.
type nesting [3]slot

func (n nesting) bare() bool { return n[0].kind == 0 }

// within returns the nesting inside one more container, and false if there is no room.
func (n nesting) within(outer slot) (nesting, bool) {
	return nesting{outer, n[0], n[1]}, n[2].kind == 0
}

func (n nesting) inner() nesting { return nesting{n[1], n[2]} }

// containerOf takes `box[a].b` apart into the variable and the slots, innermost first. The variable is nil if it is not known.
func containerOf(fn *resolve.Func, target parser.Expr) (root *resolve.Var, slots []slot) {
	for {
		if root = fn.Variable(target); root != nil {
			return root, slots
		}
		switch part := target.(type) {
		case *parser.Index:
			target, slots = part.X, append(slots, entryAt(fn, part.Index))
		case *parser.Selector:
			if fn.Eval(part.X).IsObject() {
				return nil, nil
			}
			target, slots = part.X, append(slots, slot{entry, part.Name.Name})
		default:
			return nil, nil
		}
	}
}

// slotRead returns the slot that a method of a container reads, and whether it gives a list of all such.
func slotRead(call *resolve.Call) (read slot, lists bool) {
	switch api.Values(call).Transfer {
	case api.LooksUp:
		return slot{entry, call.Arg(0).Const}, false
	case api.Picks, api.Pops:
		return slot{kind: entry}, false
	case api.ListsKeys:
		return slot{kind: dictKey}, true
	case api.ListsValues, api.Splits:
		return slot{kind: entry}, true
	}
	return slot{}, false
}
