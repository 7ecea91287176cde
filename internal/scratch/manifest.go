package scratch

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
)

// largeFile is the size from which an equal size and time stand for equal content. Smaller files, as scripts and
// scenes are, are always read, since an edit may keep both.
const largeFile = 64 << 10

// manifest has a record for each file that belongs in the copy, by slash path.
type manifest map[string]record

type record struct {
	Source    fingerprint // What the file was made from.
	Copy      fingerprint // What it held after Sync, or after the import if that rewrote it.
	Generated bool        // The import made it, and it has no source.
}

type fingerprint struct {
	Size, Modified int64
	Hash           [sha256.Size]byte
}

// fingerprint reads the source unless it is large and looks as it did before.
func (s source) fingerprint(before fingerprint) (fingerprint, error) {
	var now fingerprint
	if s.info != nil {
		now.Size, now.Modified = s.info.Size(), s.info.ModTime().UnixNano()
	}
	if now.Size >= largeFile && now.Size == before.Size && now.Modified == before.Modified {
		return before, nil
	}
	content, err := s.open()
	if err != nil {
		return now, err
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, content)
	hash.Sum(now.Hash[:0])
	return now, err
}

// holds says whether the copy's file is still as recorded.
func (c *Copy) holds(name string, recorded fingerprint) bool {
	info, err := os.Lstat(c.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	now, err := source{path: c.path(name), info: info}.fingerprint(recorded)
	return err == nil && now.Hash == recorded.Hash
}

// load takes a missing or damaged manifest for an empty one, so that everything is copied again.
func (c *Copy) load() manifest {
	var files manifest
	data, err := os.ReadFile(filepath.Join(c.slot, "manifest"))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&files) != nil {
		return manifest{}
	}
	return files
}

func (c *Copy) save(files manifest) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(files); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.slot, "manifest"), data.Bytes(), 0o600)
}
