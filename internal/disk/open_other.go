//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

func openRoot(root string) fs.FS { return os.DirFS(root) }
