package console

import "strings"

const (
	// patience is how many foreign lines may come between those of one message: other output, or the rest of a long text.
	patience  = 8
	maxFrames = 32
)

// draft is the latest message, which further lines may still belong to.
type draft struct {
	Message
	// prefixed is set when the first line could also be the game's own print. An `at:` line settles it.
	prefixed   bool
	fromEditor bool
	traced     bool
	// thrown is set once a line of a C# exception's trace has been read.
	thrown bool
	// foreign holds the lines that came before the `at:` line, and skipped counts all that did not fit.
	foreign []string
	skipped int
}

// take reads a line that starts no message, and reports whether more may follow.
func (d *draft) take(line string) bool {
	if d.takeTrace(line) {
		return true
	}
	read := backtraceLine
	switch {
	case d.fromEditor:
		read = editorLine
	case d.Where == "" && d.Kind != Crash:
		read = atLine
	}
	frame, fits := read(line)
	switch {
	case !fits:
		if d.skipped++; d.Where == "" && d.skipped <= patience {
			d.foreign = append(d.foreign, line)
		}
		// A crash's script frames come after all those of the engine.
		return d.skipped <= patience || d.Kind == Crash
	case d.Where == "" && d.Kind != Crash:
		d.joinWrappedText()
		d.setPlace(frame)
	case d.thrown || isGlue(line): // The backtrace after an exception is only that of its logging.
	case !d.traced && len(d.Frames) > 0 && d.Frames[0].Line == frame.Line && strings.HasSuffix(d.Frames[0].Res, frame.Res):
		d.traced = true // A script error's backtrace starts with its `at:` line again, unless the script did not parse.
	case len(d.Frames) < maxFrames:
		d.traced = true
		d.Frames = append(d.Frames, frame)
	}
	return true
}

// joinWrappedText takes the lines before `at:` for the rest of an unfinished sentence.
func (d *draft) joinWrappedText() {
	if d.prefixed || d.fromEditor || d.thrown {
		return
	}
	for _, line := range d.foreign {
		if !strings.HasSuffix(d.Text, ".") {
			d.Text = shorten(d.Text + " " + line)
		}
	}
}

// real reports whether the draft is one of Godot's messages.
func (d *draft) real() bool { return !d.prefixed || d.Where != "" || d.thrown }
