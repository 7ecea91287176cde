package scratch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Sync makes the copy equal the project, with replace replacing or adding files by their slash paths from its root.
// It undoes what a game wrote, and keeps what the import did. needsImport is whether a file has changed since Imported.
// The folders in omit, which are paths on disk, are left out.
func (c *Copy) Sync(replace map[string][]byte, omit ...string) (needsImport bool, err error) {
	if err := c.sync(replace, omit); err != nil {
		return false, fmt.Errorf("cannot copy the project: %w", err)
	}
	_, err = os.Stat(c.path(importMark))
	return err != nil, nil
}

func (c *Copy) sync(replace map[string][]byte, omit []string) error {
	wanted, err := c.list(c.project, func(name string) bool {
		return slices.Contains(toolFolders, path.Base(name)) || slices.Contains(omit, filepath.Join(c.project, name))
	})
	if err != nil {
		return err
	}
	for name, text := range replace {
		if err := wanted.replace(name, text); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(c.Dir(), 0o755); err != nil {
		return err
	}
	before := c.load()
	files := c.stillGenerated(wanted, before)
	if err := c.sweep(wanted, files); err != nil {
		return err
	}
	if err := c.seedImports(); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) { // A folder sorts before its files.
		if from := wanted[name]; from.isDir() {
			err = from.writeTo(c.path(name))
		} else {
			files[name], err = c.update(name, from, before[name])
		}
		if err != nil {
			return err
		}
	}
	if len(files) != len(before) { // Something is gone. Any other change went through update.
		if err := c.forgetImport(); err != nil {
			return err
		}
	}
	return c.save(files)
}

// stillGenerated picks the importer's files that are intact, and that the project neither has nor has orphaned.
func (c *Copy) stillGenerated(wanted sources, before manifest) manifest {
	files := manifest{}
	for name, file := range before {
		_, taken := wanted[name]
		if file.Generated && !taken && !isOrphan(name, wanted, before) && c.holds(name, file.Copy) {
			files[name] = file
		}
	}
	return files
}

// sweep removes all that is neither wanted nor generated, and so every link.
func (c *Copy) sweep(wanted sources, generated manifest) error {
	generatedDirs := map[string]bool{}
	for name := range generated {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			generatedDirs[dir] = true
		}
	}
	return c.walk(func(name string, entry fs.DirEntry) error {
		from, isWanted := wanted[name]
		switch {
		case entry.IsDir() && (from.isDir() || !isWanted && generatedDirs[name]):
			return nil
		case entry.Type().IsRegular() && (isWanted && !from.isDir() || generated[name].Generated):
			return nil
		}
		if err := os.RemoveAll(c.path(name)); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

// update writes a file if its source has changed, or a game has changed the copy.
func (c *Copy) update(name string, from source, before record) (record, error) {
	now, err := from.fingerprint(before.Source)
	if err != nil {
		return record{}, err
	}
	if now.Hash == before.Source.Hash && c.holds(name, before.Copy) {
		return record{Source: now, Copy: before.Copy}, nil
	}
	if err := c.forgetImport(); err != nil {
		return record{}, err
	}
	if err := from.writeTo(c.path(name)); err != nil {
		return record{}, err
	}
	info, err := os.Stat(c.path(name))
	if err != nil {
		return record{}, err
	}
	return record{Source: now, Copy: fingerprint{info.Size(), info.ModTime().UnixNano(), now.Hash}}, nil
}

// walk visits the copy, apart from its imports, and follows no link.
func (c *Copy) walk(visit func(name string, entry fs.DirEntry) error) error {
	root := c.Dir()
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		name := filepath.ToSlash(file[len(root)+1:])
		if name == dataDir && entry.IsDir() {
			return fs.SkipDir
		}
		return visit(name, entry)
	})
}
