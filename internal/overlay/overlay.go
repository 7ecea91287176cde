// Package overlay lays texts in memory over a file system, for fixes that are
// not yet written and buffers that are not yet saved.
package overlay

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"
)

// FS reads as Base does, but for the files that were set. Set must not run beside a read.
type FS struct {
	Base fs.FS
	// Real, if not nil, follows symbolic links, so that a text shows under every name of its file.
	Real func(name string) string

	files fstest.MapFS
}

// Set gives a file a text. Neither the file nor its folders need be in Base.
func (o *FS) Set(name, text string) {
	if o.files == nil {
		o.files = fstest.MapFS{}
	}
	o.files[o.real(name)] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
}

func (o *FS) real(name string) string {
	if o.Real == nil || o.files == nil {
		return name
	}
	return o.Real(name)
}

// Open opens a file. To list a folder with the files added to it, use ReadDir.
func (o *FS) Open(name string) (fs.File, error) { return lookUp(o, name, fs.FS.Open) }

// Stat describes a file or a folder.
func (o *FS) Stat(name string) (fs.FileInfo, error) { return lookUp(o, name, fs.Stat) }

func lookUp[T any](o *FS, name string, get func(fs.FS, string) (T, error)) (T, error) {
	target := o.real(name)
	if o.files[target] != nil {
		return get(o.files, target)
	}
	found, err := get(o.Base, name)
	if errors.Is(err, fs.ErrNotExist) {
		if folder, err := get(o.files, target); err == nil {
			return folder, nil
		}
	}
	return found, err
}

// ReadDir lists the entries of both layers, sorted by name.
func (o *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	stored, err := fs.ReadDir(o.Base, name)
	added, _ := o.files.ReadDir(o.real(name))
	if len(added) == 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stored, err
	}
	byName := map[string]fs.DirEntry{}
	for _, entry := range slices.Concat(stored, added) {
		if byName[entry.Name()] == nil || !entry.IsDir() {
			byName[entry.Name()] = entry
		}
	}
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entries = append(entries, byName[name])
	}
	return entries, nil
}
