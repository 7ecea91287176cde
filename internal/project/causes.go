package project

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// IsLFSPointer reports whether a text is what Git LFS stores in place of a file.
func IsLFSPointer(text string) bool {
	return strings.HasPrefix(text, "version https://git-lfs.github.com/spec/")
}

func isUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

// notSource says why a file's text cannot be parsed at all, and what to do. The message is "" if it can.
func notSource(name, text string) (message, help string) {
	saveAsUTF8 := "save it as UTF-8 text"
	if !IsCSharp(name) {
		saveAsUTF8 += ", the only encoding that Godot loads"
	}
	switch {
	case IsLFSPointer(text):
		return "this file is a Git LFS pointer, not the file itself", "run `git lfs pull` to get its content"
	case isUTF16(text):
		return "this file is UTF-16, which Godot does not load", saveAsUTF8
	case strings.IndexByte(text, 0) >= 0:
		return "this file has NUL bytes: it is binary, or UTF-16 with no byte order mark", saveAsUTF8
	case Ext(name) == ".gd" && !strings.Contains(text, "\n") && strings.Contains(strings.TrimRight(text, "\r"), "\r"):
		return "this file's lines end in a lone CR, which ends no line in GDScript", "save it with LF or CRLF line ends"
	case Ext(name) == ".gd" && !utf8.ValidString(text): // In any other file, Godot reads past such bytes.
		valid := 0
		for line := range strings.Lines(text) {
			if !utf8.ValidString(line) {
				break
			}
			valid++
		}
		return fmt.Sprintf("this file is not valid UTF-8, from line %d", valid+1), saveAsUTF8
	}
	return "", ""
}

// blameConflict puts a syntax error down to the file's first Git conflict marker, if it has one.
func (d *document) blameConflict() {
	const markerLength = 7
	start := len(d.file.Text) - len(strings.TrimPrefix(d.file.Text, BOM))
	for line := range strings.Lines(d.file.Text[start:]) {
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		// Alone, the line between the two sides may as well underline a heading in a string.
		between := (marker == "=======" || marker == "|||||||") && d.problem.At.Start >= start && d.problem.At.Start < start+len(line)
		if marker == "<<<<<<<" || marker == ">>>>>>>" || between {
			d.problem = &Problem{Location{d.file, start, start + markerLength}, "unresolved Git conflict marker `" + marker + "`", "finish the merge: keep one side, and delete the markers"}
			return
		}
		start += len(line)
	}
}
