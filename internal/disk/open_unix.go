//go:build unix

package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"golang.org/x/sys/unix"
)

type dirFS interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadFileFS
	fs.ReadLinkFS
}

// quickFS opens a regular file as a bare descriptor. An [os.File] brings a poller, locks and a
// finalizer, which for a game's thousand small files cost as much as reading them.
type quickFS struct {
	dirFS
	root string
}

func openRoot(root string) fs.FS { return quickFS{os.DirFS(root).(dirFS), root} }

func (q quickFS) Open(name string) (fs.File, error) {
	if fs.ValidPath(name) {
		if fd, err := unix.Open(q.root+name, unix.O_RDONLY|unix.O_CLOEXEC, 0); err == nil {
			file := &regularFile{fd: fd, name: name}
			if unix.Fstat(fd, &file.stat) == nil && file.stat.Mode&unix.S_IFMT == unix.S_IFREG {
				return file, nil
			}
			return os.NewFile(uintptr(fd), q.root+name), nil
		}
	}
	return q.dirFS.Open(name) // It words the error.
}

// regularFile is its own [fs.FileInfo].
type regularFile struct {
	fd   int
	name string
	stat unix.Stat_t
}

func (f *regularFile) Read(buffer []byte) (int, error) {
	switch count, err := unix.Read(f.fd, buffer); {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case err != nil:
		return 0, &fs.PathError{Op: "read", Path: f.name, Err: err}
	case count == 0 && len(buffer) > 0:
		return 0, io.EOF
	default:
		return count, nil
	}
}

func (f *regularFile) Close() error {
	fd := f.fd
	f.fd = -1 // The number may soon be another file's.
	return unix.Close(fd)
}

func (f *regularFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *regularFile) Name() string               { return path.Base(f.name) }
func (f *regularFile) Size() int64                { return f.stat.Size }
func (f *regularFile) Mode() fs.FileMode          { return fs.FileMode(f.stat.Mode).Perm() }
func (f *regularFile) ModTime() time.Time         { return time.Unix(f.stat.Mtim.Unix()) }
func (f *regularFile) IsDir() bool                { return false }
func (f *regularFile) Sys() any                   { return nil }
