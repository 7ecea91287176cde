package finding

// The kinds of [Unused]. Programs read them, so they never change.
const (
	UnusedScript   = "script"
	UnusedScene    = "scene"
	UnusedFunction = "function"
)

// Unused says why a finding is only a note: it lies in something that the game never runs.
type Unused struct {
	Kind string
	// Name is the function's name, or the file's res:// path.
	Name string
	// Severity is what the finding would have in code that runs.
	Severity Severity
}
