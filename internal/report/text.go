package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

// mark is how a frame points at its source.
type mark struct {
	symbol string
	color  color.Attribute
	label  string
}

func writeText(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	if r.Session != nil {
		fmt.Fprintf(out, "%s\n\n", SessionHeading(r.Session))
	}
	r.WriteFindings(out)
	// With nothing checked, "no findings" would read as a clean bill.
	if r.Projects > 0 || len(r.Findings) > 0 {
		fmt.Fprintln(out, r.Summary())
	}
	return out.Flush()
}

// WriteFindings writes the text format without its summary.
func (r *Report) WriteFindings(out io.Writer) {
	for _, f := range r.Shown() {
		r.writeFinding(out, f)
		fmt.Fprintln(out)
	}
}

func (r *Report) writeFinding(out io.Writer, f finding.Finding) {
	fmt.Fprintf(out, "%s: %s\n", r.label(f), r.paint(Visible(f.Message), color.Bold))
	lastLine := f.At.Line()
	for _, related := range f.Related {
		lastLine = max(lastLine, related.At.Line())
	}
	gutter := len(strconv.Itoa(lastLine))
	r.writeFrame(out, gutter, f.At, mark{"^", severityColor(f.Severity), ""})
	for _, related := range f.Related {
		r.writeFrame(out, gutter, related.At, mark{"-", color.FgBlue, Visible(related.Message)})
	}
	for _, note := range f.Notes {
		fmt.Fprintf(out, "%s: %s\n", r.paint("note", color.Bold, color.FgCyan), Visible(note))
	}
	if f.Help != "" {
		fmt.Fprintf(out, "%s: %s\n", r.paint("help", color.Bold, color.FgGreen), Visible(f.Help))
	}
	if f.Fix != nil {
		flags := unsafeFixFlags
		if f.Fix.Safe {
			flags = safeFixFlags
		}
		fmt.Fprintf(out, "%s: %s (%s)\n", r.paint("fix", color.Bold, color.FgGreen), Visible(f.Fix.Title), flags)
	}
}

func (r *Report) writeFrame(out io.Writer, gutter int, at project.Location, mark mark) {
	margin := func(number, edge string) string {
		return r.paint(fmt.Sprintf("%*s%s", gutter, number, edge), color.Bold, color.FgBlue)
	}
	if at.File.Path == "" {
		return
	}
	if at.File.Text == "" {
		fmt.Fprintln(out, margin("", "-->"), Visible(r.Display(at.File.Path)))
		if mark.label != "" {
			fmt.Fprintln(out, margin("", " ="), mark.label)
		}
		return
	}
	source := excerptOf(at)
	underline := strings.TrimSpace(strings.Repeat(mark.symbol, source.width) + " " + mark.label)
	fmt.Fprintln(out, margin("", "-->"), r.position(at))
	fmt.Fprintln(out, margin("", " |"))
	fmt.Fprintln(out, strings.TrimRight(margin(strconv.Itoa(at.Line()), " |")+" "+source.text, " "))
	fmt.Fprintln(out, margin("", " |"), strings.Repeat(" ", source.indent)+r.paint(underline, color.Bold, mark.color))
}
