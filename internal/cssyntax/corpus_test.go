package cssyntax

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestCorpus parses every C# file below the folder that GDNETLINT_MORE_PROJECTS names, as it is and as Windows saves it.
func TestCorpus(t *testing.T) {
	root := os.Getenv("GDNETLINT_MORE_PROJECTS")
	if root == "" {
		t.Skip("set GDNETLINT_MORE_PROJECTS to a folder of C# projects")
	}
	count := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".cs" {
			return err
		}
		data, err := os.ReadFile(path)
		plain := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
		for _, source := range []string{plain, asWindowsSavesIt(plain)} {
			if errors := Parse(source).Errors; len(errors) > 0 {
				t.Errorf("%s:%d: %s", path, lineOf(source, errors[0].Start), errors[0].Message)
				break
			}
		}
		count++
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d files: %v", count, err)
	}
	t.Logf("%d files", count)
}
