package overlay

import (
	"io/fs"
	"maps"
	"testing"
	"testing/fstest"
)

func TestBothLayersShow(t *testing.T) {
	files := &FS{Base: fstest.MapFS{"a/kept": {Data: []byte("kept")}, "a/edited": {Data: []byte("old")}}}
	files.Set("a/edited", "edited")
	files.Set("a/b/added", "added")
	got := map[string]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		got[name] = string(data)
		return err
	})
	if want := map[string]string{"a/kept": "kept", "a/edited": "edited", "a/b/added": "added"}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if info, err := files.Stat("a/b"); err != nil || !info.IsDir() {
		t.Errorf("the added folder gives %v, %v", info, err)
	}
	if _, err := files.ReadDir("absent"); err == nil {
		t.Error("a missing folder is listed")
	}
}
