package project

import (
	"path"
	"sync"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/parallel"
)

// ReadSettings reads project.godot alone, which is enough to tell the project's version.
func (p *Project) ReadSettings() {
	if p.Settings != nil {
		return
	}
	p.Settings = &Settings{}
	if !p.Loose {
		doc := p.document(path.Join(p.Root, settingsName))
		p.noteProblem(doc)
		p.Settings = &Settings{doc.file, doc.sections}
	}
}

// Load reads and parses every file of the project, unless a cache has kept them.
// It calls parsed with each script as soon as that is read, on several cores at a time.
func (p *Project) Load(parsed func(*Script)) {
	if p.scripts != nil {
		for _, script := range p.Scripts {
			parsed(script)
		}
		return
	}
	p.ReadSettings()
	p.scripts, p.resources = map[string]*Script{}, map[string]*Scene{}
	presets := path.Join(p.Root, presetsName)
	var names, resources []string
	for _, name := range p.paths {
		if endsWith(name, ".tres") {
			resources = append(resources, name)
		} else if isSource(name) || name == presets {
			names = append(names, name)
		}
	}
	var inCSharp []*document
	for _, file := range parallel.Map(names, func(name string) contents {
		file := p.contentsOf(name)
		for _, script := range file.scripts {
			parsed(script)
		}
		return file
	}) {
		if p.add(file); file.csharp != nil {
			inCSharp = append(inCSharp, file.document)
		}
	}
	if inCSharp != nil {
		p.addCSharp(inCSharp, parsed)
	}
	p.tres.names = resources
	if p.cache != nil {
		p.AwaitResources() // Its owner may change the cache as soon as the run ends.
	}
}

// Link follows the references between the files that [Project.Load] has read: to instanced scenes, and to autoloads.
func (p *Project) Link() {
	if p.root != nil {
		return
	}
	for _, scene := range p.Scenes {
		scene.linkInstances()
	}
	for _, scene := range p.Scenes {
		scene.followIDs()
		for _, decl := range scene.Decls {
			if decl.Instance != nil {
				decl.Instance.Instances = append(decl.Instance.Instances, decl)
			}
		}
	}
	for _, scene := range p.Scenes {
		scene.leadsToCycle() // So that the trees need only read it.
	}
	p.addAutoloads()
}

// tresFiles is a project's .tres files, on their way from names to byRes.
type tresFiles struct {
	// lock is held until they have arrived. It also guards the problems that they add to the project's.
	lock    sync.Mutex
	names   []string
	pending func() []*document
	byRes   map[string]*tresFile
}

type tresFile struct {
	*document
	opened lazy.Value[*Scene]
}

// ReadAhead starts on the .tres files. Few questions need one, so they are read on the cores that the rules leave idle.
// The caller must call [Project.AwaitResources] before it returns, even in a panic.
func (p *Project) ReadAhead() {
	p.tres.lock.Lock()
	defer p.tres.lock.Unlock()
	if p.tres.names != nil {
		p.tres.pending, p.tres.names = parallel.Start(p.tres.names, p.document), nil
	}
}

func (p *Project) noteProblem(doc *document) {
	if doc.problem != nil {
		p.problems = append(p.problems, *doc.problem)
	}
}

// contents is what one file adds to a project.
type contents struct {
	*document
	scripts []*Script
	scene   *Scene
}

func (p *Project) contentsOf(name string) contents {
	file, res := contents{document: p.document(name)}, p.Res(name)
	switch {
	case file.script != nil:
		file.scripts = []*Script{{Res: res, File: file.file, Source: file.file.Text, Syntax: file.script, NamesLinter: file.namesLinter}}
	case file.sections != nil && isSource(name):
		file.scene = &Scene{Res: res, File: file.file, Sections: file.sections, project: p}
		file.scene.declareNodes(nil)
		for _, script := range file.builtIns {
			file.scripts = append(file.scripts, &Script{Res: res + "::" + script.id, File: file.file, Source: script.source, Syntax: script.syntax, offsets: script.offsets, NamesLinter: namesLinter(script.source)})
		}
		file.scene.BuiltIns = file.scripts
	}
	return file
}

func (p *Project) add(file contents) {
	p.noteProblem(file.document)
	for _, script := range file.scripts {
		p.Scripts, p.scripts[script.Res] = append(p.Scripts, script), script
	}
	if file.scene != nil {
		p.Scenes, p.resources[file.scene.Res] = append(p.Scenes, file.scene), file.scene
	} else if file.sections != nil {
		p.Presets = readPresets(file.document)
	}
}

// AwaitResources reads the .tres files that are still unread, and leaves nothing running.
func (p *Project) AwaitResources() {
	p.ReadAhead()
	p.tres.lock.Lock()
	defer p.tres.lock.Unlock()
	wait := p.tres.pending
	if p.tres.pending = nil; wait == nil {
		return
	}
	p.tres.byRes = map[string]*tresFile{}
	for _, doc := range wait() {
		if p.noteProblem(doc); doc.sections != nil || doc.problem == nil {
			p.tres.byRes[p.Res(doc.file.Path)] = &tresFile{document: doc}
		}
	}
}

// Problems returns why files could not be read in full, one for each.
func (p *Project) Problems() []Problem {
	p.AwaitResources()
	return p.problems
}
