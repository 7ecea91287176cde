package scratch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// importMark exists while nothing has changed since the last import. It lies among the imports, to vanish with them.
const importMark = dataDir + "/gdnetlint_imported"

// Imported records a successful import. Call it before a game runs: whatever has changed in the copy since Sync
// is taken for the importer's work, and kept.
func (c *Copy) Imported() error {
	if err := c.recordImport(); err != nil {
		return fmt.Errorf("cannot record the import: %w", err)
	}
	return nil
}

func (c *Copy) recordImport() error {
	files := c.load()
	err := c.walk(func(name string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file, known := files[name]
		file.Generated = file.Generated || !known
		file.Copy, err = source{path: c.path(name), info: info}.fingerprint(file.Copy)
		files[name] = file
		return err
	})
	if err != nil {
		return err
	}
	maps.DeleteFunc(files, func(name string, file record) bool { return file.Generated && !c.holds(name, file.Copy) })
	if err := c.save(files); err != nil {
		return err
	}
	if err := os.MkdirAll(c.path(dataDir), 0o755); err != nil {
		return err
	}
	return source{}.writeTo(c.path(importMark))
}

func (c *Copy) forgetImport() error { return os.RemoveAll(c.path(importMark)) }

// seedImports starts a new copy with the project's own imports, which spares most of the first import.
func (c *Copy) seedImports() error {
	own := filepath.Join(c.project, dataDir)
	if isDir(c.path(dataDir)) || !isDir(own) {
		return nil
	}
	found, err := c.list(own, isUselessSeed)
	if err != nil {
		return err
	}
	// The folder gets its name only when it is whole.
	partial := filepath.Join(c.slot, "seed")
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.MkdirAll(partial, 0o755); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		// The user's editor may be open, and removing files.
		if err := found[name].writeTo(filepath.Join(partial, filepath.FromSlash(name))); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return os.Rename(partial, c.path(dataDir))
}

// isUselessSeed is true of secrets, large caches, and the editor's layout, whose open scenes an import would load.
func isUselessSeed(name string) bool {
	if path.Dir(name) == "editor" {
		return !strings.HasPrefix(name, "editor/filesystem_")
	}
	return slices.Contains([]string{"export_credentials.cfg", "exported", "shader_cache", path.Base(importMark)}, name)
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// isOrphan says whether a generated file was made from one that is gone.
func isOrphan(name string, wanted sources, before manifest) bool {
	owner := strings.TrimSuffix(name, path.Ext(name))
	switch path.Ext(name) {
	case ".import", ".uid":
	case ".translation":
		owner = strings.TrimSuffix(owner, path.Ext(owner)) + ".csv"
	default:
		return false
	}
	_, stays := wanted[owner]
	file, known := before[owner]
	return known && !file.Generated && !stays
}
