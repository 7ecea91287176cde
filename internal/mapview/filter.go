package mapview

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/report"
)

// Filter is text that the rows of a map must contain, in any case. The empty filter keeps all.
type Filter string

func (f Filter) matches(text string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(report.Visible(string(f))))
}

// notice keeps a filtered map from passing for a whole one.
func (f Filter) notice(matched bool) string {
	if matched {
		return fmt.Sprintf("Only the rows that contain `%s` are shown.", report.Visible(string(f)))
	}
	return fmt.Sprintf("Nothing in the map contains `%s`.", report.Visible(string(f)))
}

// line is a line of text or Markdown. It lies within the nearest line above it that is less deep.
type line struct {
	// text is empty for a line that only separates others.
	text string
	// searched is the part of the text that is not fixed wording.
	searched string
	depth    int
	// columns is set for a table's headings, which hold nothing past an empty line.
	columns bool
	// pinned lines stay, whatever the filter.
	pinned bool
}

// keep returns the lines that match, with those around and within them, and reports whether any matched.
func (f Filter) keep(lines []line) (kept []line, matched bool) {
	type holder struct {
		index int
		whole bool
	}
	var around []holder
	shown := make([]bool, len(lines))
	for i, l := range lines {
		if l.text == "" {
			if table := slices.IndexFunc(around, func(h holder) bool { return lines[h.index].columns }); table >= 0 {
				around = around[:table]
			}
			continue
		}
		around = slices.DeleteFunc(around, func(h holder) bool { return lines[h.index].depth >= l.depth })
		whole := len(around) > 0 && around[len(around)-1].whole || f.matches(l.searched)
		around, matched = append(around, holder{i, whole}), matched || whole
		if whole || l.pinned {
			for _, h := range around {
				shown[h.index] = true
			}
		}
	}
	separated := false
	for i, l := range lines {
		if separated = separated || l.text == ""; !shown[i] {
			continue
		}
		if separated && len(kept) > 0 {
			kept = append(kept, line{})
		}
		kept, separated = append(kept, l), false
	}
	return kept, matched
}
