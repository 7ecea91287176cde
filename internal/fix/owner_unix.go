//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops a run as root, as in a container, from taking the user's files.
func keepOwner(file *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Other users may not give a file away.
	}
}
