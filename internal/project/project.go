package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/lazy"
)

// Project is a folder with a project.godot. It has its own res://, class names and uids.
// Once it is loaded and linked, it is safe for concurrent use.
type Project struct {
	Root string
	// Loose is set for files that lie in no project, and are checked as if they were one.
	Loose bool

	Settings *Settings
	Presets  []*Preset
	Scripts  []*Script
	// CSharpSources holds the user's own C# files, and CSharpFiles counts them.
	CSharpSources []*CSharpFile
	CSharpFiles   int
	// Scenes holds the .tscn files, in order of their paths.
	Scenes    []*Scene
	Autoloads []*Autoload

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

	scripts      map[string]*Script
	csharpByPath map[string]*CSharpFile
	// resources holds the .tscn files.
	resources   map[string]*Scene
	tres        tresFiles
	byExtension lazy.Map[string, []string]
	uids        uidTables
	// folded holds the files by their names in lower case, once a path has named none.
	folded    map[string]string
	foldPaths sync.Once
	// root stands for /root. Its children are the autoloads.
	root *Node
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
	if !endsWith(res, ".tres") {
		return p.resources[res]
	}
	p.AwaitResources()
	file := p.tres.byRes[res]
	if file == nil {
		return nil
	}
	return file.opened.Get(func() *Scene {
		if file.sections == nil {
			file.parseSections()
		}
		scene := &Scene{Res: res, File: file.file, Sections: file.sections, project: p}
		scene.indexDefinitions()
		return scene
	})
}

// FilesEnding returns the res:// paths of the project's files with an extension.
func (p *Project) FilesEnding(extension string) []string {
	return p.byExtension.Get(extension, func() (found []string) {
		for _, name := range p.paths {
			if endsWith(name, extension) {
				found = append(found, p.Res(name))
			}
		}
		return slices.Clip(found)
	})
}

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
