package project

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

const settingsName = "project.godot"

// nearbyDepth bounds the search for a project's partners, which may start in a home folder.
const nearbyDepth = 3

// Finder finds the projects of one file system. It returns each as the same value every time.
type Finder struct {
	fsys     fs.FS
	cache    *Cache
	projects map[string]*Project
	listings map[string]listing
}

type listing struct {
	entries []fs.DirEntry
	err     error
}

// NewFinder returns a finder that has looked at nothing yet.
func NewFinder(fsys fs.FS) *Finder {
	return &Finder{fsys: fsys, projects: map[string]*Project{}, listings: map[string]listing{}}
}

// Use makes the finder, and the projects that it finds, read through a cache.
func (f *Finder) Use(cache *Cache) *Finder {
	if f.cache = cache; cache != nil {
		f.listings = cache.listings
	}
	return f
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Find returns the projects that hold the files at or below dir, not yet loaded.
// Files that belong to no project form a loose one.
func (f *Finder) Find(dir string) []*Project {
	root := dir
	for folder := dir; ; folder = path.Dir(folder) {
		if f.exists(path.Join(folder, settingsName)) {
			root = folder
			break
		}
		if folder == "." {
			break
		}
	}
	var found []*Project
	for queue := []*Project{f.project(root)}; len(queue) > 0; queue = queue[1:] {
		project := queue[0]
		if !project.Loose || slices.ContainsFunc(project.paths, isSource) {
			found = append(found, project)
		}
		for _, nested := range project.nested {
			if Within(nested, dir) {
				queue = append(queue, f.project(nested))
			}
		}
	}
	return found
}

// Repository returns the root of the git repository around dir, or "".
func (f *Finder) Repository(dir string) string {
	for ; ; dir = path.Dir(dir) {
		if f.exists(path.Join(dir, ".git")) {
			return dir
		}
		if dir == "." {
			return ""
		}
	}
}

// Superproject returns the root of the repository that has another as a submodule, or "".
func (f *Finder) Superproject(repository string) string {
	outer := f.Repository(path.Dir(repository))
	modules, _ := fs.ReadFile(f.fsys, path.Join(outer, ".gitmodules")) // Without the file there are none.
	for line := range strings.Lines(string(modules)) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "path" && outer != repository && path.Join(outer, strings.Trim(value, " \t\r\n\"")) == repository {
			return outer
		}
	}
	return ""
}

// Nearby returns what lies around a project, in the folders that enclose it up to
// boundary: the other projects, and the launch scripts that belong to none.
func (f *Finder) Nearby(project *Project, boundary string) (projects []*Project, launchers []string) {
	var visit func(dir string, depth int, owned bool)
	visit = func(dir string, depth int, owned bool) {
		entries := f.list(dir).entries
		if depth > 0 && (Ignored(entries) || has(entries, ".git")) {
			return
		}
		if has(entries, settingsName) {
			owned = true
			if other := f.project(dir); other != project && !slices.Contains(projects, other) {
				projects = append(projects, other)
			}
		}
		for _, entry := range entries {
			name := child(dir, entry.Name())
			switch {
			case !entry.IsDir():
				if !owned && entry.Type().IsRegular() && isLauncher(name) && !slices.Contains(launchers, name) {
					launchers = append(launchers, name)
				}
			case depth < nearbyDepth && !SkippedFolder(entry.Name()):
				visit(name, depth+1, owned)
			}
		}
	}
	for dir := project.Root; Within(dir, boundary); dir = path.Dir(dir) {
		visit(dir, 0, false)
		if dir == boundary {
			break
		}
	}
	return projects, slices.DeleteFunc(launchers, func(name string) bool { return nearerToAnother(name, project, projects) })
}

// nearerToAnother reports whether a folder around a file holds one of the other projects, but not this one.
func nearerToAnother(name string, project *Project, others []*Project) bool {
	for dir := path.Dir(name); !Within(project.Root, dir); dir = path.Dir(dir) {
		if slices.ContainsFunc(others, func(other *Project) bool { return Within(other.Root, dir) }) {
			return true
		}
	}
	return false
}

func (f *Finder) project(root string) *Project {
	if project := f.projects[root]; project != nil {
		return project
	}
	project := f.cache.takeProject(root, f.fsys)
	if project == nil {
		project = &Project{Root: root, Loose: !f.exists(path.Join(root, settingsName)), fsys: f.fsys, cache: f.cache, batches: newBatches()}
		(&walker{Finder: f, project: project}).run()
		if project.Loose {
			project.dropOtherPrograms()
		}
	}
	if f.projects[root] = project; f.cache != nil {
		f.cache.projects[root] = project
	}
	return project
}

func (f *Finder) exists(name string) bool {
	_, err := fs.Stat(f.fsys, name)
	return err == nil
}

func (f *Finder) list(dir string) listing {
	result, ok := f.listings[dir]
	if !ok {
		result.entries, result.err = fs.ReadDir(f.fsys, dir)
		f.listings[dir] = result
	}
	return result
}

// child is [path.Join] for parts that need no cleaning.
func child(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

func has(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// Ignored reports whether a folder's entries hide it from Godot.
func Ignored(entries []fs.DirEntry) bool {
	return has(entries, ".gdignore") && !has(entries, settingsName)
}

// SkippedFolder reports whether no folder of that name is searched.
func SkippedFolder(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// walker lists the files of one project as Godot sees them.
type walker struct {
	*Finder
	project *Project
	folders []string
	links   []string
	// visited is filled only once a linked folder turns up, since it costs a stat for each folder.
	visited []fs.FileInfo
}

func (w *walker) run() {
	w.walk(w.project.Root)
	if len(w.links) > 0 {
		for dir := w.project.Root; dir != "."; {
			dir = path.Dir(dir)
			w.folders = append(w.folders, dir)
		}
		for _, dir := range w.folders {
			w.firstVisit(dir)
		}
	}
	// Links come last, so that a folder is known by its real name when it has one here.
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		w.walk(link)
	}
	slices.Sort(w.project.paths)
}

func (w *walker) firstVisit(dir string) bool {
	info, err := fs.Stat(w.fsys, dir)
	if err != nil || slices.ContainsFunc(w.visited, func(seen fs.FileInfo) bool { return sameFolder(seen, info) }) {
		return false
	}
	w.visited = append(w.visited, info)
	return true
}

// sameFolder also serves file systems other than the disk, which give a folder's identity as Sys.
func sameFolder(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) || a.Sys() != nil && a.Sys() == b.Sys()
}

func (w *walker) walk(dir string) {
	if w.visited != nil && !w.firstVisit(dir) {
		return
	}
	w.folders = append(w.folders, dir)
	listed := w.list(dir)
	if listed.err != nil {
		w.project.problems = append(w.project.problems, Problem{
			Location{File: &File{Path: dir}}, "this folder cannot be read", "make it readable, or move it out of the project",
		})
	}
	if dir != w.project.Root {
		if has(listed.entries, settingsName) {
			w.project.nested = append(w.project.nested, dir)
			return
		}
		if has(listed.entries, ".gdignore") {
			return
		}
	}
	for _, entry := range listed.entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			w.add(child(dir, entry.Name()), entry.Type())
		}
	}
}

func (w *walker) add(name string, mode fs.FileMode) {
	if mode&fs.ModeSymlink != 0 {
		info, err := fs.Stat(w.fsys, name)
		switch {
		case err != nil:
			mode = 0 // Reading a dangling link says what is wrong with it.
		case info.IsDir():
			w.links = append(w.links, name)
			return
		default:
			mode = info.Mode()
		}
	}
	switch {
	case mode.IsDir() && !SkippedFolder(path.Base(name)):
		w.walk(name)
	case mode.IsRegular():
		w.project.paths = append(w.project.paths, name)
	}
}

func isSource(name string) bool {
	extension := Ext(name)
	return extension == ".gd" || extension == ".cs" || extension == ".tscn" || extension == ".tres"
}

// IsScript reports whether a file is GDScript or C#.
func IsScript(name string) bool { return endsWith(name, ".gd") || IsCSharp(name) }

func isLauncher(name string) bool {
	switch Ext(name) {
	case ".sh", ".bat", ".cmd", ".ps1", ".service", ".yml", ".yaml":
		return true
	}
	base := path.Base(name)
	return strings.HasPrefix(base, "Dockerfile") || base == "Procfile" || base == "Makefile"
}

// IsSource reports whether a file is a script, or a scene or resource in text.
func IsSource(name string) bool { return isSource(name) }

// Reads reports whether the project reads a file, or any file below a folder.
func (p *Project) Reads(name string) bool {
	if Within(p.Root, name) {
		return true
	}
	first, _ := slices.BinarySearch(p.paths, name)
	for _, other := range p.paths[first:] {
		if !strings.HasPrefix(other, name) {
			break
		}
		if Within(other, name) && (isSource(other) && !p.skipped(other) || other == child(p.Root, settingsName) || other == child(p.Root, presetsName)) {
			return true
		}
	}
	return false
}
