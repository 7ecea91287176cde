package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// encoding is the unit in which a position counts characters.
type encoding string

const (
	utf8Units  encoding = "utf-8"
	utf16Units encoding = "utf-16"
	utf32Units encoding = "utf-32"
)

func (e encoding) known() bool { return e == utf8Units || e == utf16Units || e == utf32Units }

func (e encoding) width(r rune) uint32 {
	switch e {
	case utf8Units:
		return uint32(utf8.RuneLen(r))
	case utf16Units:
		return uint32(utf16.RuneLen(r))
	}
	return 1
}

// text has lines as the protocol counts them: unlike in GDScript, a lone CR ends one.
type text struct {
	content string
	starts  []int
}

func newText(content string) text {
	starts := []int{0}
	for i := range len(content) {
		if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return text{content, starts}
}

// offset takes a position beyond the end of its line, or of the text, to mean that end.
func (t text) offset(at position, unit encoding) int {
	if uint64(at.Line) >= uint64(len(t.starts)) {
		return len(t.content)
	}
	start, counted := t.starts[at.Line], uint32(0)
	for i, r := range t.content[start:] {
		if counted += unit.width(r); counted > at.Character || r == '\n' || r == '\r' {
			return start + i
		}
	}
	return len(t.content)
}

func (t text) position(offset int, unit encoding) position {
	offset = max(offset, t.starts[0])
	line, exact := slices.BinarySearch(t.starts, offset)
	if !exact {
		line--
	}
	at := position{Line: uint32(line)}
	for _, r := range t.content[t.starts[line]:offset] {
		at.Character += unit.width(r)
	}
	return at
}

// changesBetween compares by line, so that what moves is never a part of a half-typed one.
func changesBetween(before, after string) []udiff.Edit {
	if before == after {
		return nil
	}
	return udiff.Lines(before, after)
}

// shift moves a range over changes. It fails if they touch the range's start, and cuts the range short at a later one.
func shift(changes []udiff.Edit, start, end int) (newStart, newEnd int, ok bool) {
	moved := 0
	for _, change := range changes {
		switch {
		case change.End <= start:
			moved += len(change.New) - (change.End - change.Start)
		case change.Start <= start:
			return 0, 0, false
		default:
			end = min(end, change.Start)
		}
	}
	return start + moved, end + moved, true
}
