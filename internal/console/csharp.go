package console

import (
	"path"
	"strings"
)

var (
	exception = pattern(`^(\w+\.)*\w*Exception\b`)
	// stackFrame is a line of an exception's trace. Its two words are translated, and only a file with symbols has a place.
	stackFrame = pattern(`^(?:.* )?\S+ (\S+)\(.*\)\S*(?: \S+ (.+\.cs):\S+ (\d+)\.?)?$`)
	// backtraceFrame is a line of the backtrace that the engine prints.
	backtraceFrame = pattern(`\[\d+\] (.*?\)) \((.+\.cs):(\d+)\)$`)
	// generatedName holds the method of a lambda or of an async body, as in <Buy>d__4.MoveNext.
	generatedName = pattern(`<(\w+)>`)
)

// exceptionLine reads "at Type.Method(parameters) in /path/File.cs:line 12". The path is that of the machine that built the game.
func exceptionLine(line string) (Frame, bool) {
	parts := stackFrame().FindStringSubmatch(line)
	if parts == nil || !strings.Contains(parts[1], ".") || strings.Contains(line, "at: ") {
		return Frame{}, false
	}
	return frameOf(parts[1], parts[2], parts[3]).inCSharp(), true
}

func csharpBacktraceLine(line string) (Frame, bool) {
	parts := backtraceFrame().FindStringSubmatch(line)
	if parts == nil {
		return Frame{}, false
	}
	return frameOf(parts[1], parts[2], parts[3]).inCSharp(), true
}

// inCSharp leaves of a C# frame the method's bare name and, unless it is a res:// path, the file's.
func (f Frame) inCSharp() Frame {
	if !strings.HasSuffix(f.Res, ".cs") {
		return f
	}
	if !strings.HasPrefix(f.Res, "res://") {
		f.Res = path.Base(strings.ReplaceAll(f.Res, `\`, "/"))
	}
	f.Func, _, _ = strings.Cut(f.Func, "(")
	if parts := generatedName().FindStringSubmatch(f.Func[strings.LastIndexByte(f.Func, ' ')+1:]); parts != nil {
		f.Func = parts[1]
	}
	f.Func = f.Func[strings.LastIndexAny(f.Func, ". ")+1:]
	return f
}

// isGlue reports whether a frame lies in Godot's C# library or in code that it generates.
func isGlue(line string) bool {
	return strings.Contains(line, "GodotSharp") || strings.Contains(line, ".generated.cs")
}

// takeTrace reads a line of an exception's trace, which is part of the message's text and so comes before its `at:` line.
func (d *draft) takeTrace(line string) bool {
	if d.Where != "" || d.fromEditor || !exception().MatchString(d.Text) {
		return false
	}
	frame, fits := exceptionLine(line)
	if !fits {
		return false
	}
	d.Kind, d.thrown = ScriptError, true
	if frame.Res != "" && !isGlue(line) && len(d.Frames) < maxFrames {
		d.Frames = append(d.Frames, frame)
	}
	return true
}
