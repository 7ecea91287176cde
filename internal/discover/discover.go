// Package discover finds the settings that apply to a path, for the command line and the language server alike.
package discover

import (
	"io/fs"
	"path"
	"slices"

	"gdnetlint/internal/config"
	"gdnetlint/internal/parallel"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// Config returns the settings for a run on paths. The result is never nil without an error.
func Config(fsys fs.FS, paths []string) (*config.Config, error) {
	var files []*config.Config
	for _, name := range configFiles(fsys, paths) {
		file, err := ConfigFile(fsys, name)
		if err != nil {
			return nil, err
		}
		if (file.Profile != "" || file.Godot != "" || file.HostPlays != nil) && belowProjectRoot(fsys, path.Dir(name)) {
			return nil, &config.Error{Path: name, Message: "`profile`, `godot` and `host_plays` hold for a whole project; set them in a file beside project.godot"}
		}
		files = append(files, file)
	}
	return config.Combine(files)
}

// ConfigFile reads one configuration file, and checks the names of its rules.
func ConfigFile(fsys fs.FS, name string) (*config.Config, error) {
	file, err := config.Load(fsys, name)
	if err != nil {
		return nil, err
	}
	known := playrules.Names()
	for _, rule := range rules.All() {
		known = append(known, rule.Name)
	}
	return file, file.CheckRules(known)
}

// configFiles returns the files that govern the paths, their projects, or anything below them.
func configFiles(fsys fs.FS, paths []string) []string {
	var names []string
	for _, start := range paths {
		names = append(names, config.Find(fsys, start))
		if root := Project(fsys, start); root != "" {
			names = append(names, config.Find(fsys, root))
		}
		names = append(names, configFilesBelow(fsys, start)...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// configFilesBelow goes down a level at a time, so that the folders of each are listed in parallel.
func configFilesBelow(fsys fs.FS, start string) []string {
	var names []string
	for level := []string{start}; len(level) > 0; {
		var next []string
		for i, entries := range parallel.Map(level, func(dir string) []fs.DirEntry {
			entries, _ := fs.ReadDir(fsys, dir) // A folder that cannot be read is reported by the check itself.
			return entries
		}) {
			if level[i] != start && project.Ignored(entries) {
				continue
			}
			for _, entry := range entries {
				switch name := entry.Name(); {
				case name == config.FileName:
					names = append(names, path.Join(level[i], name))
				// Addons are other people's code.
				case entry.IsDir() && !project.SkippedFolder(name) && name != "addons":
					next = append(next, path.Join(level[i], name))
				}
			}
		}
		level = next
	}
	return names
}

func belowProjectRoot(fsys fs.FS, dir string) bool {
	root := Project(fsys, dir)
	return root != "" && root != dir
}

// Project returns the root of the project that holds a file or folder, or "".
func Project(fsys fs.FS, dir string) string {
	for ; !holdsFile(fsys, dir, "project.godot"); dir = path.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return dir
}

func holdsFile(fsys fs.FS, dir, name string) bool {
	_, err := fs.Stat(fsys, path.Join(dir, name))
	return err == nil
}
