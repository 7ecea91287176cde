package disk

import (
	"io/fs"
	"slices"
	"sync"
)

// ListOnce returns a file system that lists each folder only once, for a short run in which several searches cover the same ground.
func ListOnce(fsys fs.FS) fs.FS { return &listedFS{FS: fsys} }

type listedFS struct {
	fs.FS
	listings sync.Map
}

func (l *listedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if entries, known := l.listings.Load(name); known {
		return slices.Clone(entries.([]fs.DirEntry)), nil
	}
	entries, err := fs.ReadDir(l.FS, name)
	if err == nil {
		l.listings.Store(name, slices.Clone(entries))
	}
	return entries, err
}

func (l *listedFS) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(l.FS, name) }
func (l *listedFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(l.FS, name) }
func (l *listedFS) ReadLink(name string) (string, error)   { return fs.ReadLink(l.FS, name) }
