package project

import (
	"io/fs"
	"slices"
)

// takeProject returns the project that the last run left at a root, with its edited scripts read again, or nil.
// Its scenes, their trees and its uids do not depend on what is inside a script.
func (c *Cache) takeProject(root string, fsys fs.FS) *Project {
	if c == nil || c.projects[root] == nil {
		return nil
	}
	p := c.projects[root]
	p.fsys, p.launchers = fsys, nil
	p.bounds.forgetSearches()
	for script := range p.edited {
		if !p.reread(script) {
			return nil
		}
	}
	p.edited = nil
	return p
}

// noteChange reports whether the project can follow a change in one of its files without being loaded anew.
func (p *Project) noteChange(name string) bool {
	script := p.scripts[p.Res(name)]
	if script == nil || script.CSharp != nil {
		return false // What a name means in C# depends on the other files.
	}
	if p.edited == nil {
		p.edited = map[*Script]bool{}
	}
	p.edited[script] = true
	return true
}

// reread updates a script in place. It fails if the script is now unreadable, or if [Project.nodeScripts], among which autoloads are sought, may have changed.
func (p *Project) reread(script *Script) bool {
	name := script.File.Path
	p.batches = newBatches()
	file := p.contentsOf(name)
	if len(file.scripts) == 0 || lineageNames(file.scripts[0]) != lineageNames(script) {
		return false
	}
	*script = *file.scripts[0]
	p.problems = slices.DeleteFunc(slices.Clone(p.problems), func(problem Problem) bool { return problem.At.File.Path == name })
	p.noteProblem(file.document)
	return true
}
