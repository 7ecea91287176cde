package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/blame"
	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/report"
	"gdnetlint/rules"
)

// maxSuspects is how many rules are named for a cause when there is no project to choose among them.
const maxSuspects = 4

func explainLogs(command *cobra.Command, logs []*console.Log) error {
	s, err := openSession(command, nil, "")
	if err != nil {
		return err
	}
	var result lint.Result
	messages := messagesIn(logs)
	if len(messages) > 0 && s.enterProject() {
		s.options.Rules, s.options.MinSeverity = rules.All(), finding.Note
		result = s.check(s.volume.FS)
	}
	logs = lists.Filter(logs, func(log *console.Log) bool { return log.Lines() > 0 || len(logs) == 1 })
	source, lines := sourceOf(result), 0
	for _, log := range logs {
		source.Peers, lines = append(source.Peers, log.Peer()), lines+log.Lines()
	}
	causes, other := source.Explain(messages, nil)

	out := bufio.NewWriter(command.OutOrStdout())
	if len(source.Games) == 0 {
		s = nil
		nameSuspects(causes)
	}
	tellFailures(out, messages)
	causesReport(causes, s, command.OutOrStdout()).WriteFindings(out)
	fmt.Fprintf(out, "Read %s in %s: %s.\n", countOf(lines, "line", "lines"), countOf(len(logs), "log", "logs"), logSummary(causes, other, len(messages)))
	if s == nil && len(causes) > 0 {
		fmt.Fprintln(out, "Run this inside the game's project to see the lines to blame.")
	}
	if len(causes) > 0 {
		for _, line := range finding.GapLines(result.Gaps) {
			fmt.Fprintln(out, report.Visible(line))
		}
	}
	return errors.Join(append(result.Failures, out.Flush())...)
}

func messagesIn(logs []*console.Log) []console.Message {
	var messages []console.Message
	for _, log := range logs {
		messages = append(messages, log.Messages()...)
	}
	return messages
}

func countInstances(messages []console.Message) int {
	sum := 0
	for _, message := range messages {
		sum += message.Count
	}
	return sum
}

// sourceOf takes in the partners of the checked projects, since a log may be either side's.
func sourceOf(result lint.Result) *blame.Source {
	source := &blame.Source{Static: result.Findings}
	for _, game := range result.Games {
		for _, linked := range game.WithPartners() {
			source.Games = lists.AppendNew(source.Games, linked)
		}
	}
	return source
}

func nameSuspects(causes []blame.Cause) {
	for i, cause := range causes {
		if len(cause.Suspects) > 0 && cause.Severity > finding.Note {
			causes[i].Notes = append(causes[i].Notes, "Godot prints that for "+strings.Join(cause.Suspects[:min(len(cause.Suspects), maxSuspects)], ", "))
		}
	}
}

// causesReport labels each cause with the rule that explains it. The session is nil outside a project.
func causesReport(causes []blame.Cause, s *session, stdout io.Writer) *report.Report {
	outcome := &report.Report{MinSeverity: finding.Note, Color: useColor("auto", stdout), Display: func(printed string) string { return printed }}
	if s != nil {
		outcome.Display = s.volume.Display
	}
	for _, cause := range causes {
		cause.Rule = cause.Cited
		outcome.Findings = append(outcome.Findings, cause.Finding)
	}
	return outcome
}

// tellFailures names each log's crash, and the first file that it could not load, since anything may follow from those.
func tellFailures(out io.Writer, messages []console.Message) {
	told := map[string]bool{}
	for _, message := range messages {
		what := "could not load a file"
		if message.Kind == console.Crash {
			what = "crashed"
		} else if !message.LoadFailure() {
			continue
		}
		if told[message.Peer+what] {
			continue
		}
		told[message.Peer+what] = true
		line := fmt.Sprintf("On %s, the game %s: %s", message.Peer, what, message.Text)
		if len(message.Frames) > 0 {
			line += fmt.Sprintf(" (%s:%d)", message.Frames[0].Res, message.Frames[0].Line)
		}
		fmt.Fprint(out, report.Visible(line), "\n\n")
	}
}

func logSummary(causes []blame.Cause, other, kinds int) string {
	if kinds == 0 {
		return "none is an error or a warning from Godot, which prints those to standard error"
	}
	explained := 0
	for _, cause := range causes {
		explained += countInstances(cause.Messages)
	}
	text := "no message comes from the network"
	if len(causes) > 0 {
		text = countOf(explained, "message", "messages") + " from the network, with " + countOf(len(causes), "cause", "causes")
	}
	if other > 0 {
		text += "; " + countOf(other, "other error", "other errors")
	}
	return text
}
