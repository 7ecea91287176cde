package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

type dirFS interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadFileFS
	fs.ReadLinkFS
}

// rootFS is [os.DirFS] with O_NONBLOCK. That changes nothing for a regular file, but spares package os the
// four system calls with which it would turn the flag on and off again.
type rootFS struct {
	dirFS
	root string
}

func openRoot(root string) fs.FS { return rootFS{os.DirFS(root).(dirFS), root} }

func (r rootFS) Open(name string) (fs.File, error) {
	if local, err := filepath.Localize(name); err == nil {
		if file, err := os.OpenFile(filepath.Join(r.root, local), os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			return file, nil
		}
	}
	return r.dirFS.Open(name) // It words the error.
}
