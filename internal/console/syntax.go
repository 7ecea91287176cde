package console

import (
	"strconv"
	"strings"
)

var (
	escapeSequence = pattern("\x1b\\[[0-9;?]*[ -/]*[@-~]")
	// editorHeader is the first line of an entry copied from the editor's Errors tab.
	editorHeader = pattern(`^([EW]) \d+:\d\d:\d\d[:.]\d+\s+(?:(?:\S+:\d+ @ [^:]*|[\w.<>@ ]*?[\w>](?:::\w+)*(?:\(\))?): )?(.*)`)
	// editorPlace is a row below it. The labels are translated, so only their shape counts.
	editorPlace = pattern(`^(?:<[^>]*>)?\s*([^<>"]+\.\w+(?:::\w+)?):(\d+)(?: @ (.*?)(?:\(\))?)?$`)
	// outputPlace starts the text of an error in the editor's Output panel.
	outputPlace = pattern(`^(\S+\.(?:cpp|h|gd)):(\d+) - (.*)`)
)

// plain drops colours and the line end.
func plain(line string) string {
	if strings.Contains(line, "\x1b") {
		line = escapeSequence().ReplaceAllString(line, "")
	}
	return strings.TrimRight(line, "\r\n")
}

// header reads the first line of a message. prefixed is set if something, such as a timestamp, stands before it.
func header(line string) (message Message, prefixed, found bool) {
	if isEditorHeader(line) {
		parts := editorHeader().FindStringSubmatch(line)
		if parts[1] == "W" {
			return Message{Kind: Warning, Text: parts[2]}, false, true
		}
		return Message{Kind: Error, Text: parts[2]}, false, true
	}
	if at := strings.Index(line, ": Program crashed"); at >= 0 {
		return Message{Kind: Crash, Text: line[at+len(": "):]}, false, true
	}
	before, text, found := strings.Cut(line, "ERROR: ")
	message = Message{Kind: Error, Text: text}
	if earlier, text, warns := strings.Cut(line, "WARNING: "); warns && len(earlier) < len(before) {
		before, found, message = earlier, true, Message{Kind: Warning, Text: text}
	}
	if !found {
		return Message{}, false, false
	}
	before, script := strings.CutSuffix(strings.TrimSuffix(before, "SHADER "), "SCRIPT ")
	if script {
		message.Kind = ScriptError
	}
	if strings.Contains(message.Text, " - ") {
		if parts := outputPlace().FindStringSubmatch(message.Text); parts != nil {
			message.Text = parts[3]
			message.setPlace(frameOf("", parts[1], parts[2]))
		}
	}
	return message, strings.TrimSuffix(before, "USER ") != "", true
}

func isEditorHeader(line string) bool {
	return (strings.HasPrefix(line, "E ") || strings.HasPrefix(line, "W ")) && editorHeader().MatchString(line)
}

// atLine reads "at: function (file:line)", whatever stands before it.
func atLine(line string) (Frame, bool) {
	before, place, found := strings.Cut(line, "at: ")
	if !found || before != "" && !strings.HasSuffix(before, " ") {
		return Frame{}, false
	}
	return functionAndFile(place)
}

// backtraceLine reads "[0] function (res://file:line)", whatever stands before it.
func backtraceLine(line string) (Frame, bool) {
	file := strings.Index(line, " (res://")
	if file < 0 && strings.Contains(line, ".cs:") {
		return csharpBacktraceLine(line)
	}
	if file < 0 {
		return Frame{}, false
	}
	number := strings.LastIndex(line[:file], "] ")
	if number < 0 {
		return Frame{}, false
	}
	return functionAndFile(line[number+len("] "):])
}

// functionAndFile reads "function (file:line)".
func functionAndFile(place string) (Frame, bool) {
	place, closed := strings.CutSuffix(place, ")")
	open, colon := strings.Index(place, "(res://"), strings.LastIndexByte(place, ':')
	if open < 0 {
		open = strings.LastIndexByte(place, '(')
	}
	if !closed || open < 0 || colon < open {
		return Frame{}, false
	}
	return frameOf(strings.TrimSpace(place[:open]), place[open+1:colon], place[colon+1:]).inCSharp(), true
}

// editorLine reads a place in an entry from the editor's Errors tab.
func editorLine(line string) (Frame, bool) {
	parts := editorPlace().FindStringSubmatch(line)
	if parts == nil {
		return Frame{}, false
	}
	return frameOf(parts[3], parts[1], parts[2]).inCSharp(), true
}

func frameOf(function, file, line string) Frame {
	number, _ := strconv.Atoi(line) // No file has a line 0.
	return Frame{Res: file, Line: number, Func: function}
}

// setPlace records where the message was raised, in the engine or in a script.
func (m *Message) setPlace(place Frame) {
	m.Where = strings.TrimSpace(place.Func + " (" + place.Res + ":" + strconv.Itoa(place.Line) + ")")
	thrown := strings.HasSuffix(place.Res, ".cs") && m.Kind == Error && exception().MatchString(m.Text)
	if thrown || strings.HasSuffix(place.Res, ".gd") || strings.Contains(place.Res, "scn::") {
		m.Frames = []Frame{place}
		if m.Kind == Error {
			m.Kind = ScriptError
		}
	}
}
