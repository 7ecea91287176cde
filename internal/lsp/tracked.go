package lsp

import (
	"io/fs"
	"os"
	"path"
	"sync"

	"gdnetlint/internal/project"
)

// trackedFS remembers what was read, so that a rescan costs a stat for each file and not a parse.
type trackedFS struct {
	base fs.FS

	lock sync.Mutex
	// files holds nil for one that was missing.
	files   map[string]fs.FileInfo
	folders map[string][]fs.DirEntry
}

func newTrackedFS(base fs.FS) *trackedFS {
	return &trackedFS{base: base, files: map[string]fs.FileInfo{}, folders: map[string][]fs.DirEntry{}}
}

func (t *trackedFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(t.base, name) }

func (t *trackedFS) Open(name string) (fs.File, error) {
	info, _ := t.Stat(name) // Open reports the error.
	t.lock.Lock()
	// The oldest record stays, since the cache may still hold what was read then.
	if _, known := t.files[name]; !known {
		t.files[name] = info
	}
	t.lock.Unlock()
	return t.base.Open(name)
}

func (t *trackedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(t.base, name)
	t.lock.Lock()
	defer t.lock.Unlock()
	t.folders[name] = entries
	return entries, err
}

// dropChanged takes from a cache whatever differs on disk. It must not run beside a read.
func (t *trackedFS) dropChanged(cache *project.Cache) {
	for name, before := range t.files {
		if now, _ := t.Stat(name); !unchanged(before, now) {
			cache.Changed(name)
			delete(t.files, name)
		}
	}
	for dir, before := range t.folders {
		now, _ := fs.ReadDir(t.base, dir) // A folder that is gone has no entries.
		for name := range differing(before, now) {
			cache.Forget(path.Join(dir, name))
			delete(t.folders, dir)
		}
	}
}

func unchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == now
	}
	return os.SameFile(before, now) && before.Size() == now.Size() && before.Mode() == now.Mode() && before.ModTime().Equal(now.ModTime())
}

// differing returns the entries that came, went or changed their type.
func differing(before, now []fs.DirEntry) map[string]fs.FileMode {
	types := map[string]fs.FileMode{}
	for _, entry := range before {
		types[entry.Name()] = entry.Type()
	}
	for _, entry := range now {
		if old, known := types[entry.Name()]; known && old == entry.Type() {
			delete(types, entry.Name())
		} else {
			types[entry.Name()] = entry.Type()
		}
	}
	return types
}
