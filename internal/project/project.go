package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/slab"
)

// Project is a folder with a project.godot. It has its own res://, class names and uids.
type Project struct {
	Root string
	// Loose is set for files that lie in no project, and are checked as if they were one.
	Loose bool

	Settings *Settings
	Presets  []*Preset
	Scripts  []*Script
	// Scenes holds the .tscn files, in order of their paths.
	Scenes    []*Scene
	Autoloads []*Autoload
	// Focus is the file that the model was last asked about, for naming it after a panic.
	Focus *File

	fsys      fs.FS
	cache     *Cache
	paths     []string
	nested    []string
	launchers []string
	problems  []Problem
	bounds    bounds
	// batches holds a parser for each core. An edited script gets a new one, or it would keep other scripts' old trees alive.
	batches *sync.Pool
	// edited holds the scripts that have changed since a cached project was loaded.
	edited map[*Script]bool
	// resourceNames holds the .tres files until they are being read, and pendingResources gives them until they are among the resources.
	resourceNames    []string
	pendingResources func() []*document

	scripts     map[string]*Script
	resources   map[string]*Scene
	byExtension map[string][]string
	// unopened holds the .tres files that nothing has asked for yet.
	unopened map[string]*document
	uids     uidTable
	// folded holds the files by their names in lower case, once a path has named none.
	folded    map[string]string
	foldPaths sync.Once
	// root stands for /root. Its children are the autoloads.
	root *Node
	// nodes holds those of the scenes' trees.
	nodes slab.Slab[Node]
}

// Name is what messages call the project.
func (p *Project) Name() string { return path.Base(p.Root) }

// SourceCount returns the number of scripts, scenes and resources, without reading them.
func (p *Project) SourceCount() (count int) {
	for _, name := range p.paths {
		if isSource(name) {
			count++
		}
	}
	return count
}

// Res returns the res:// path of one of the project's files.
func (p *Project) Res(name string) string {
	if p.Root == "." {
		return "res://" + name
	}
	return "res://" + strings.TrimPrefix(name, p.Root+"/")
}

// Resolve returns the res:// path that a reference in the file at from names:
// a res:// path, a uid:// or a relative path. It returns "" for an unknown uid.
func (p *Project) Resolve(reference, from string) string {
	if strings.HasPrefix(reference, "uid://") {
		return p.resolveUID(reference, allStages)
	}
	if p.scripts[reference] != nil || p.resources[reference] != nil {
		return reference
	}
	rest, absolute := strings.CutPrefix(reference, "res://")
	if !absolute {
		from, _, _ = strings.Cut(strings.TrimPrefix(from, "res://"), "::")
		rest = path.Join(path.Dir(from), reference)
	}
	return p.spelling("res://" + strings.TrimPrefix(path.Clean(rest), "/"))
}

// Exists reports whether the project has a file at a resolved path.
func (p *Project) Exists(res string) bool {
	_, found := slices.BinarySearch(p.paths, child(p.Root, strings.TrimPrefix(res, "res://")))
	return found
}

// Script returns the script at a resolved path, or nil.
func (p *Project) Script(res string) *Script { return p.scripts[res] }

// Scene returns the text scene at a resolved path, or nil.
func (p *Project) Scene(res string) *Scene {
	if scene := p.resources[res]; scene != nil && scene.root != nil {
		return scene
	}
	return nil
}

// Resource returns the .tres or .tscn file at a resolved path, or nil.
func (p *Project) Resource(res string) *Scene {
	if endsWith(res, ".tres") {
		p.AwaitResources()
	}
	if doc := p.unopened[res]; doc != nil {
		if doc.sections == nil {
			doc.parseSections()
		}
		p.resources[res] = &Scene{Res: res, File: doc.file, Sections: doc.sections, project: p}
		delete(p.unopened, res)
	}
	return p.resources[res]
}

// FilesEnding returns the res:// paths of the project's files with an extension.
func (p *Project) FilesEnding(extension string) []string {
	found, known := p.byExtension[extension]
	if !known {
		for _, name := range p.paths {
			if endsWith(name, extension) {
				found = append(found, p.Res(name))
			}
		}
		p.byExtension[extension] = found
	}
	return slices.Clip(found)
}

// HasCSharp reports whether the project has C# scripts, which may do anything unseen.
func (p *Project) HasCSharp() bool { return len(p.FilesEnding(".cs")) > 0 }

// AddLaunchers tells the project of launch scripts that lie beside it, outside any project.
func (p *Project) AddLaunchers(names []string) { p.launchers = names }

// Launchers reads the shell scripts, Dockerfiles and service files in and beside the project.
func (p *Project) Launchers() []*File {
	var files []*File
	for _, name := range slices.Concat(p.paths, p.launchers) {
		if !isLauncher(name) {
			continue
		}
		files = append(files, p.document(name).file) // An unreadable one has no text.
	}
	return files
}
