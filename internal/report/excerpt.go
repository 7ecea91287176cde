package report

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"gdnetlint/internal/project"
)

const (
	// windowWidth is the most columns of one source line that a frame shows.
	windowWidth = 120
	// contextWidth is what a cut line keeps, at least, before the marked text.
	contextWidth = 30
	// reach bounds the bytes looked at in each part of a line, since one line of a scene can hold megabytes.
	reach    = 4096
	ellipsis = "..."
	tab      = "    "
)

// excerpt is a source line ready for a terminal, and the columns to mark in it.
type excerpt struct {
	text          string
	indent, width int
}

// excerptOf returns the first line of a location.
func excerptOf(at project.Location) excerpt {
	line := at.File.Line(at.Line())
	start := min(max(at.Start, line.Start), line.End)
	end := min(max(at.End, start), line.End)
	text := at.File.Text
	before := printable("", lastBytes(text[line.Start:start]))
	marked := printable(before, firstBytes(text[start:end]))
	after := printable(before+marked, firstBytes(text[end:line.End]))

	before = keepEnd(before, max(contextWidth, windowWidth-displaywidth.String(marked+after)))
	indent := displaywidth.String(before)
	rest := displaywidth.TruncateString(marked+after, windowWidth-indent, ellipsis)
	return excerpt{before + rest, indent, max(1, min(displaywidth.String(marked), displaywidth.String(rest)))}
}

func printable(printed, source string) string {
	return visibleAfter(printed, strings.ReplaceAll(source, "\t", tab))
}

func firstBytes(text string) string {
	end := min(len(text), reach)
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

func lastBytes(text string) string {
	start := max(len(text)-reach, 0)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// keepEnd cuts the start of text until it fits in width columns.
func keepEnd(text string, width int) string {
	excess := displaywidth.String(text) - width
	if excess <= 0 {
		return text
	}
	excess += len(ellipsis)
	cut := 0
	for graphemes := displaywidth.StringGraphemes(text); excess > 0 && graphemes.Next(); {
		excess -= graphemes.Width()
		cut += len(graphemes.Value())
	}
	return ellipsis + text[cut:]
}
