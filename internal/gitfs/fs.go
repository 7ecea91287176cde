package gitfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// FS is the tree of one commit. It is safe for concurrent use.
type FS struct {
	// Commit is the full hash.
	Commit string
	// Submodules holds those whose files the revision or the working tree lacks, in order of their paths.
	Submodules []Submodule

	root         *entry
	repositories []*repository
}

// entry is a file, a folder or a symbolic link.
type entry struct {
	name string
	// path is from the root of the repository that holds the object.
	repository   *repository
	path, object string
	mode         fs.FileMode
	parent       *entry
	children     map[string]*entry
}

// add returns the entry of that name, which starts as a folder.
func (f *FS) add(name string) *entry {
	at := f.root
	for part := range strings.SplitSeq(name, "/") {
		if at.children == nil {
			at.children = map[string]*entry{}
		}
		if at.children[part] == nil {
			at.children[part] = &entry{name: part, mode: fs.ModeDir, parent: at}
		}
		at = at.children[part]
	}
	return at
}

// find follows symbolic links. One that leaves the revision dangles.
func (f *FS) find(name string) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	at, links := f.root, 0
	for parts := strings.Split(name, "/"); len(parts) > 0; {
		part := parts[0]
		parts = parts[1:]
		switch part {
		case ".", "":
		case "..":
			at = at.parent
		default:
			at = at.children[part]
		}
		if at == nil {
			return nil, fs.ErrNotExist
		}
		if at.mode != fs.ModeSymlink {
			continue
		}
		if links++; links > maxLinks {
			return nil, errors.New("too many levels of symbolic links")
		}
		target, err := at.repository.blobs.read(at)
		if err != nil {
			return nil, err
		}
		if at = at.parent; path.IsAbs(string(target)) {
			at = f.root
		}
		parts = append(strings.Split(string(target), "/"), parts...)
	}
	return at, nil
}

// Stat does not read the file, so it gives no size.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return info{found, path.Base(name), 0}, nil
}

// Open implements [fs.FS].
func (f *FS) Open(name string) (fs.File, error) {
	var data []byte
	found, err := f.find(name)
	if err == nil && !found.mode.IsDir() {
		data, err = found.repository.contents(found)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	opened := &file{Reader: bytes.NewReader(data), info: info{found, path.Base(name), int64(len(data))}}
	for _, child := range slices.Sorted(maps.Keys(found.children)) {
		opened.unlisted = append(opened.unlisted, fs.FileInfoToDirEntry(info{found.children[child], child, 0}))
	}
	return opened, nil
}

type file struct {
	io.Reader
	info     info
	unlisted []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) ReadDir(count int) ([]fs.DirEntry, error) {
	switch {
	case !f.info.IsDir():
		return nil, errors.New("not a folder")
	case count > 0 && len(f.unlisted) == 0:
		return nil, io.EOF
	case count <= 0 || count > len(f.unlisted):
		count = len(f.unlisted)
	}
	listed := f.unlisted[:count]
	f.unlisted = f.unlisted[count:]
	return listed, nil
}

type info struct {
	entry *entry
	name  string
	size  int64
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.entry.mode | 0o555 }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.entry.mode.IsDir() }

// Sys is the same for every name of one folder, which lets a walk see a cycle of links.
func (i info) Sys() any { return i.entry }
