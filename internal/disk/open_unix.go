//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

type dirFS interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadFileFS
	fs.ReadLinkFS
}

// quickFS opens files without offering each to the poller, which more than doubles the system calls of reading one.
type quickFS struct {
	dirFS
	root string
}

func openRoot(root string) fs.FS { return quickFS{os.DirFS(root).(dirFS), root} }

func (q quickFS) Open(name string) (fs.File, error) {
	if fs.ValidPath(name) {
		if fd, err := syscall.Open(q.root+name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
			return os.NewFile(uintptr(fd), q.root+name), nil
		}
	}
	return q.dirFS.Open(name) // It words the error.
}
