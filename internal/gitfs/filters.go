package gitfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\n`)

func (r *repository) findFilters(files []string) error {
	r.lfsObjects = sync.OnceValue(func() string { return r.sharedPath("lfs/objects") })
	cmd := r.command("check-attr", "-z", "--stdin", "filter")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	answers, err := output(cmd)
	r.filtered = map[string]bool{}
	// Each answer is a path, the attribute and its value. The filter of Git LFS would download.
	for answer := range slices.Chunk(strings.Split(answers, "\x00"), 3) {
		if len(answer) == 3 && !slices.Contains([]string{"unspecified", "unset", "lfs"}, answer[2]) {
			r.filtered[answer[0]] = true
		}
	}
	return err
}

// contents returns a file as a checkout has it or, if that is not at hand, as git stores it.
func (r *repository) contents(file *entry) ([]byte, error) {
	stored, err := r.blobs.read(file)
	if err != nil {
		return nil, err
	}
	if pointer := lfsPointer.FindSubmatch(stored); pointer != nil {
		return r.followPointer(file, stored, string(pointer[1])), nil
	}
	if r.filtered[file.path] {
		if converted, err := r.command("cat-file", "--filters", "--path="+file.path, file.object).Output(); err == nil {
			return converted, nil
		}
	}
	return stored, nil
}

// followPointer looks for the contents with a hash in the working tree, then in the store of Git LFS.
func (r *repository) followPointer(file *entry, pointer []byte, hash string) []byte {
	for _, name := range []string{filepath.Join(r.dir, file.path), filepath.Join(r.lfsObjects(), hash[:2], hash[2:4], hash)} {
		data, err := os.ReadFile(name)
		sum := sha256.Sum256(data)
		// A pointer that was checked out as it is stays one, so that the file is seen to be unchanged.
		if err == nil && (hex.EncodeToString(sum[:]) == hash || bytes.Equal(data, pointer)) {
			return data
		}
	}
	return pointer
}
