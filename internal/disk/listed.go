package disk

import (
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
)

// ListOnce returns a file system that lists each folder only once, for a short run in which several searches cover the same ground.
// It calls onLarge, once, when the folders turn out to hold many files.
func ListOnce(fsys fs.FS, onLarge func()) fs.FS {
	return &listedFS{FS: fsys, onLarge: sync.OnceFunc(onLarge)}
}

const manyEntries = 300

type listedFS struct {
	fs.FS
	listings sync.Map
	entries  atomic.Int64
	onLarge  func()
}

func (l *listedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if entries, known := l.listings.Load(name); known {
		return slices.Clone(entries.([]fs.DirEntry)), nil
	}
	entries, err := fs.ReadDir(l.FS, name)
	if l.entries.Add(int64(len(entries))) > manyEntries {
		l.onLarge()
	}
	if err == nil {
		l.listings.Store(name, slices.Clone(entries))
	}
	return entries, err
}

func (l *listedFS) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(l.FS, name) }
func (l *listedFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(l.FS, name) }
func (l *listedFS) ReadLink(name string) (string, error)   { return fs.ReadLink(l.FS, name) }
