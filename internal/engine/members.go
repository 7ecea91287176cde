package engine

import (
	"iter"
	"strconv"
	"strings"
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
		if row := findRow(entry.members, name); row != "" {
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

// findRow searches sorted rows by bisecting their bytes, so it needs no index.
func findRow(rows, name string) string {
	for rows != "" {
		start := strings.LastIndexByte(rows[:len(rows)/2], '\n') + 1
		row, after := rows[start:], ""
		if end := strings.IndexByte(row, '\n'); end >= 0 {
			row, after = row[:end], row[end+1:]
		}
		switch order := strings.Compare(name, row[:strings.IndexByte(row, '\t')]); {
		case order == 0:
			return row
		case order < 0:
			rows = rows[:max(start-1, 0)]
		default:
			rows = after
		}
	}
	return ""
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
