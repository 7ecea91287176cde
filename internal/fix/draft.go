package fix

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

type splice struct {
	start, end int
	text       string
}

// clashes holds for two insertions at one place too, since their order may matter.
func (s splice) clashes(other splice) bool {
	return s.start < other.end && other.start < s.end || s.start == other.start && s.end == other.end
}

// draft is a text with sorted splices, no two of which clash.
type draft struct {
	base    string
	splices []splice
}

// with returns a draft that has more splices. Identical ones merge.
func (d draft) with(splices ...splice) (draft, error) {
	all := slices.Concat(d.splices, splices)
	slices.SortFunc(all, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	all = slices.Compact(all)
	for i, s := range all {
		if s.start < 0 || s.end < s.start || s.end > len(d.base) {
			return d, errRange
		}
		if i > 0 && s.clashes(all[i-1]) {
			return d, errOverlap
		}
	}
	return draft{d.base, all}, nil
}

func (d draft) text() string {
	var text strings.Builder
	done := 0
	for _, s := range d.splices {
		text.WriteString(d.base[done:s.start])
		text.WriteString(s.text)
		done = s.end
	}
	return text.String() + d.base[done:]
}

// syntaxErrors counts the errors of a file, and of the scripts built into it.
func syntaxErrors(name, text string) int {
	parse := tscn.ParseConfig
	switch project.Ext(name) {
	case ".gd":
		return len(parser.Parse(text).Errors)
	case ".cs":
		return len(cssyntax.Parse(text).Errors)
	case ".tscn", ".tres":
		parse = tscn.Parse
	}
	file, count := parse(text), 0
	if file.Err != nil {
		count++
	}
	for _, section := range file.Sections {
		if section.Attr("type").Text == "GDScript" {
			count += len(parser.Parse(section.Get("script/source").Text).Errors)
		}
	}
	return count
}
