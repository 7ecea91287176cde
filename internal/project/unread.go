package project

// Unread is what a project holds or refers to that the model does not see.
type Unread struct {
	// CSharp and BinaryScenes hold res:// paths.
	CSharp, BinaryScenes []string
	// Dangling holds the references to scripts and scenes that lead nowhere.
	Dangling []Reference
	// Broken holds the files that could not be read in full.
	Broken []Problem
}

// Reference is a place that names another file.
type Reference struct {
	At     Location
	Target string
}

// Unread lists what the model does not see of a loaded project.
func (p *Project) Unread() Unread {
	return Unread{CSharp: p.FilesEnding(".cs"), BinaryScenes: p.FilesEnding(".scn"), Broken: p.Problems()}
}
