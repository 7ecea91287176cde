package fix

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the change as a unified diff of the file at path.
func (c Change) Diff(path string) string {
	return udiff.Unified(label("a/"+path), label("b/"+path), c.Before, c.After)
}

// label quotes a path as git does, so that no name can forge a line of the patch.
func label(path string) string {
	var escaped strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	switch {
	case escaped.Len() > len(path):
		return `"` + escaped.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}
