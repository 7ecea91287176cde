package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"gdnetlint/internal/project"
)

const githubMessageLimit = 4096

// writeGitHub writes annotations, then the text format, since GitHub shows only ten annotations of a level.
// No line of the text format starts with users' text, and [Visible] breaks the commands that work mid-line.
func writeGitHub(w io.Writer, r *Report) error {
	escapeMessage := strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	property := func(value string) string { return Visible(escapeProperty.Replace(value)) }

	out := bufio.NewWriter(w)
	entries := r.worstFirst()
	for _, e := range entries {
		fmt.Fprintf(out, "::%s file=%s,%s,title=%s::%s\n",
			level(e.Severity, "notice", "warning", "error"), property(r.repositoryPath(e.At.File.Path)),
			githubRange(e.At), property(e.Rule), escapeMessage.Replace(r.githubMessage(e)))
	}
	for _, line := range r.gapLines() {
		fmt.Fprintf(out, "::notice title=%s::%s\n", toolName, escapeMessage.Replace(shorten(line, githubMessageLimit)))
	}
	if len(entries)+len(r.Gaps) > 0 {
		fmt.Fprintln(out)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return writeText(w, r)
}

func githubRange(at project.Location) string {
	line, column := at.File.Position(at.Start)
	endLine, endColumn := at.File.Position(at.End)
	if endLine != line { // GitHub takes columns only within one line.
		return fmt.Sprintf("line=%d,endLine=%d", line, endLine)
	}
	return fmt.Sprintf("line=%d,endLine=%d,col=%d,endColumn=%d", line, endLine, column, endColumn)
}

func (r *Report) githubMessage(e entry) string {
	lines := []string{e.advice()}
	for _, related := range e.Related {
		lines = append(lines, Visible(fmt.Sprintf("see %s:%d: %s", r.repositoryPath(related.At.File.Path), related.At.Line(), related.Message)))
	}
	return shorten(strings.Join(lines, "\n"), githubMessageLimit)
}
