package manual

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"gdnetlint/rules"
)

const (
	pageWidth = 80
	margin    = "  "
)

// List returns one line for each rule, under its topic.
func List(all []*rules.Rule) string {
	nameWidth := 0
	for _, rule := range all {
		nameWidth = max(nameWidth, len(rule.Name))
	}
	var out strings.Builder
	for _, group := range byTopic(all) {
		fmt.Fprintln(&out, group[0].Topic)
		for _, rule := range group {
			fmt.Fprintf(&out, "%s%-*s  %-7s  %s\n", margin, nameWidth, rule.Name, rule.Severity, summary(rule))
		}
		fmt.Fprintln(&out)
	}
	return out.String() + "Run `gdnetlint explain RULE` for a rule's page.\n"
}

// Explain returns a rule's page for a terminal.
func Explain(rule *rules.Rule) string { return page(rule, rule.Severity.String(), sections(rule)) }

// ExplainPlayed is [Explain] for a rule of play, whose proof is the session that it is seen in.
func ExplainPlayed(rule *rules.Rule) string {
	return page(rule, rule.Severity.String()+", reported by `gdnetlint play`", accounts(rule))
}

func page(rule *rules.Rule, label string, parts []section) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s)\n", rule.Name, label)
	writeWrapped(&out, "", "", rule.Summary+".")
	for _, section := range parts {
		fmt.Fprintf(&out, "\n%s\n", strings.ToUpper(section.title))
		writeProse(&out, section.prose)
		for _, message := range section.messages {
			fmt.Fprintln(&out, margin+message) // Unwrapped, so that it can be searched for.
		}
		for i, file := range section.files {
			if i > 0 {
				fmt.Fprintln(&out)
			}
			fmt.Fprintf(&out, "%s%s:\n", margin, file.Name)
			for line := range strings.Lines(strings.Trim(string(file.Data), "\n")) {
				writeCode(&out, line)
			}
		}
	}
	return out.String()
}

// writeProse fills Markdown's paragraphs and list items, and keeps the lines of its code blocks and tables.
func writeProse(out *strings.Builder, markdown string) {
	paragraph, fenced := "", false
	flush := func() {
		if item, ok := strings.CutPrefix(paragraph, "- "); ok {
			writeWrapped(out, margin+"- ", margin+"  ", item)
		} else if paragraph != "" {
			writeWrapped(out, margin, margin, paragraph)
		}
		paragraph = ""
	}
	for line := range strings.Lines(markdown) {
		switch {
		case strings.HasPrefix(line, "```"):
			flush()
			fenced = !fenced
		case fenced, line == "\n", line[0] == '|':
			flush()
			writeCode(out, line)
		case strings.HasPrefix(line, "- "):
			flush()
			paragraph = line
		default:
			paragraph += line
		}
	}
	flush()
}

func writeCode(out *strings.Builder, line string) {
	fmt.Fprintln(out, strings.TrimRight(margin+margin+strings.ReplaceAll(line, "\t", "    "), " \n"))
}

func writeWrapped(out *strings.Builder, firstPrefix, prefix, text string) {
	line := firstPrefix
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
			line += word
		case utf8.RuneCountInString(line+" "+word) > pageWidth:
			fmt.Fprintln(out, line)
			line = prefix + word
		default:
			line += " " + word
		}
	}
	fmt.Fprintln(out, line)
}

// ExplainChange is [Explain] for a kind of change that compat reports.
func ExplainChange(kind *rules.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (reported by `gdnetlint compat`)\n", kind.Name)
	writeWrapped(&out, "", "", kind.Summary+". "+kind.Harm)
	return out.String()
}
