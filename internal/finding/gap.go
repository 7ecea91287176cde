package finding

import "strings"

// The kinds of gap. Programs read them, so they never change.
const (
	GapGodot3      = "godot3"
	GapBinaryScene = "binary-scene"
	GapDangling    = "dangling-reference"
	GapIgnored     = "ignored-file"
	GapSyntax      = "syntax-error"
	GapNoServer    = "no-server"
	GapTie         = "server-tie"
	GapEmptyPath   = "empty-path"
	GapBound       = "search-bound"
	GapAddons      = "addons"
	GapExcluded    = "exclude"
)

// Gap is something that a run left out, so that "no findings" is never taken for more than it is.
type Gap struct {
	// Kind is a stable name for programs, such as "godot3".
	Kind  string
	Count int
	// Message is a clause with no full stop. It holds the count and, if there is one, the way to include what was left out.
	// It quotes users' names as they are, so each output must make it inert.
	Message string
	// Files holds all the files or folders that are meant, as paths in the run's file system.
	Files []string
	// Hidden is set for findings that were made and not shown. Any other gap was not checked at all.
	Hidden bool
}

// GapLines returns a line for what was not checked and one for what is hidden, each only if there is something to say.
func GapLines(gaps []Gap) []string {
	var unchecked, hidden, lines []string
	for _, gap := range gaps {
		if gap.Hidden {
			hidden = append(hidden, gap.Message)
		} else {
			unchecked = append(unchecked, gap.Message)
		}
	}
	if len(unchecked) > 0 {
		lines = append(lines, "Not checked: "+strings.Join(unchecked, "; ")+".")
	}
	if len(hidden) > 0 {
		lines = append(lines, "Hidden: "+strings.Join(hidden, ", ")+".")
	}
	return lines
}
