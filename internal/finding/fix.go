package finding

import "gdnetlint/internal/project"

// Fix is a repair. Its edits are made together or not at all, and may be in several files.
type Fix struct {
	// Title is a short imperative, such as "Read the sender first".
	Title string
	// Safe is set only if the fix cannot change behaviour that works today.
	Safe  bool
	Edits []Edit
}

// Edit replaces a range of a file with text, exactly as it is to be stored. An empty range inserts.
type Edit struct {
	At   project.Location
	Text string
}
