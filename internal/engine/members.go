package engine

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/lazy"
)

// MemberKind says what a member is.
type MemberKind uint8

// The kinds of member.
const (
	Method MemberKind = iota + 1
	Property
	Signal
	Constant
)

// kindLetters has the table's letter for each MemberKind, in order.
const kindLetters = "mpsc"

// Member is a method, property, signal or constant of an engine class.
type Member struct {
	Kind  MemberKind
	Class string // that declares it
	Name  string
	// Type is a property's type or a method's result: a built-in type, a class,
	// "Array[T]", "Variant" or "void". It is "Signal" for a signal, and "int"
	// for a constant.
	Type            string
	Defaults        int // how many of the last arguments are optional
	Vararg, Virtual bool

	args string
}

// Args returns the argument types of a method or signal.
func (m Member) Args() []string {
	if m.args == "" {
		return nil
	}
	return strings.Split(m.args, ",")
}

// Lookup finds a member in the class or the nearest parent that declares it.
func Lookup(class, name string) (Member, bool) {
	for entry := classIndex()[class]; entry != nil; entry = entry.parent {
		if row := entry.findRow(name); row != "" {
			return parseMember(entry.name, row), true
		}
	}
	return Member{}, false
}

// Members yields the class's own members by name, then those of each parent.
// A name that a parent declares too comes twice.
func Members(class string) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		for entry := classIndex()[class]; entry != nil; entry = entry.parent {
			for row := range strings.SplitSeq(entry.members, "\n") {
				if row != "" && !yield(parseMember(entry.name, row)) {
					return
				}
			}
		}
	}
}

// findRow returns the row of a member that the class itself declares, or "".
func (c *classEntry) findRow(name string) string {
	c.indexOnce.Do(c.indexRows)
	key := sortKey(name)
	i, _ := slices.BinarySearch(c.keys, key)
	for ; i < len(c.keys) && c.keys[i] == key; i++ {
		if row := c.rows[i]; nextField(&row) == name {
			return c.rows[i]
		}
	}
	return ""
}

func (c *classEntry) indexRows() {
	c.rows = strings.Split(c.members, "\n")
	c.keys = make([]uint64, len(c.rows))
	for i, row := range c.rows {
		c.keys[i] = sortKey(nextField(&row))
	}
}

// sortKey packs the start of a name into a number that sorts as the name does,
// because numbers compare several times faster.
func sortKey(name string) uint64 {
	var start [8]byte
	copy(start[:], name)
	return binary.BigEndian.Uint64(start[:])
}

// parseMember reads a row: name, kind, type, argument types, count of defaults.
// The kind is a letter, then + if vararg, then v if virtual. Empty fields at the
// end are left out.
func parseMember(class, row string) Member {
	member := Member{Class: class, Name: nextField(&row)}
	kind := nextField(&row)
	member.Kind = Method + MemberKind(strings.IndexByte(kindLetters, kind[0]))
	member.Vararg = strings.Contains(kind, "+")
	member.Virtual = strings.Contains(kind, "v")
	member.Type = nextField(&row)
	member.args = nextField(&row)
	if row != "" {
		member.Defaults, _ = strconv.Atoi(row) // The generator wrote a number.
	}
	return member
}

var methodNames lazy.Map[string, bool]

// AnyHas reports whether any engine class or built-in type has a method of that name.
func AnyHas(method string) bool {
	return methodNames.Get(method, func() bool {
		return strings.Contains(classTable, "\n"+method+"\tm") || slices.Contains(strings.Fields(builtinTable), method)
	})
}

// AnyMember finds a member of that name in the first class that has one.
func AnyMember(name string) (Member, bool) {
	before, _, found := strings.Cut(classTable, "\n"+name+"\t")
	if !found {
		return Member{}, false
	}
	header := strings.TrimLeft(before[strings.LastIndexByte(before, '=')+1:], "\n")
	return Lookup(nextField(&header), name)
}
