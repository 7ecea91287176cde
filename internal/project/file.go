// Package project finds Godot projects and reads their files: scripts, built-in
// ones too, scenes with their static node trees, settings and export presets.
//
// It reads through [io/fs.FS], so unsaved buffers and git revisions are just
// other file systems. Every path here is a path in that file system.
package project

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// BOM is the byte order mark that some editors put before UTF-8 text.
const BOM = "\uFEFF"

// File is the text of one file, exactly as it is stored.
type File struct {
	Path string
	Text string
	// Decoded is set for C# in UTF-16, whose Text is UTF-8 all the same.
	Decoded bool

	indexLines sync.Once
	lineStarts []int
}

// Location is a range of bytes in a file. End is exclusive.
type Location struct {
	File       *File
	Start, End int
}

// Text returns the source at the location.
func (l Location) Text() string { return l.File.Text[l.Start:l.End] }

// Line returns the number of the location's first line.
func (l Location) Line() int {
	line, _ := l.File.Position(l.Start)
	return line
}

// Position returns the line and the column of an offset. Both start at 1, and columns count characters.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lines()
	line, exact := slices.BinarySearch(starts, offset)
	if exact || line == 0 {
		return line + 1, 1
	}
	return line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1
}

// LineCount counts lines; the empty one after a final line end is included.
func (f *File) LineCount() int { return len(f.lines()) }

// Line returns a line without its line end, and the first without a BOM.
func (f *File) Line(number int) Location {
	starts := f.lines()
	start, end := starts[number-1], len(f.Text)
	if number < len(starts) {
		end = starts[number] - 1
	}
	if end > start && f.Text[end-1] == '\r' {
		end--
	}
	return Location{f, start, end}
}

func (f *File) lines() []int {
	f.indexLines.Do(func() {
		offset := len(f.Text) - len(strings.TrimPrefix(f.Text, BOM))
		lastOfLine := func(text string) int { return strings.IndexByte(text, '\n') }
		if IsCSharp(f.Path) {
			lastOfLine = lastOfCSharpLine
		}
		for {
			f.lineStarts = append(f.lineStarts, offset)
			length := lastOfLine(f.Text[offset:])
			if length < 0 {
				return
			}
			offset += length + 1
		}
	})
	return f.lineStarts
}

// lastOfCSharpLine returns the index of the last byte of the first line end, or -1. In C# a lone CR is one.
func lastOfCSharpLine(text string) int {
	index := strings.IndexAny(text, "\r\n")
	if index >= 0 && strings.HasPrefix(text[index:], "\r\n") {
		index++
	}
	return index
}
