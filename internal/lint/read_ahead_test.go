package lint

import (
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"gdnetlint/rules"
)

// slowResources counts the .tres files that are being opened. Each takes a second of the test's own clock.
type slowResources struct {
	fs.FS
	opening atomic.Int32
}

func (s *slowResources) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".tres") {
		s.opening.Add(1)
		defer s.opening.Add(-1)
		time.Sleep(time.Second)
	}
	return s.FS.Open(name)
}

func TestNoReadOutlivesItsRun(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	files := fstest.MapFS{}
	for _, root := range []string{"a", "b"} {
		files[root+"/project.godot"] = &fstest.MapFile{}
		files[root+"/main.gd"] = &fstest.MapFile{Data: []byte("func f(): pass")}
		for i := range 8 {
			files[fmt.Sprintf("%s/%d.tres", root, i)] = &fstest.MapFile{Data: []byte("[gd_resource]")}
		}
	}
	failAt := func(options Options, stage string) Options {
		options.Progress = func(next string) {
			if strings.HasPrefix(next, stage) {
				panic("out of order")
			}
		}
		return options
	}
	for name, run := range map[string]func(Options){
		"load": func(options Options) { Load(options) },
		"run":  func(options Options) { Run(options) },
		"a panic in load": func(options Options) {
			defer func() { _ = recover() }()
			Load(failAt(options, "reading b"))
		},
		"a panic while a run loads": func(options Options) { Run(failAt(options, "reading b")) },
		"a panic in a rule": func(options Options) {
			options.Rules = []*rules.Rule{wrecker()}
			Run(options)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			slow := &slowResources{FS: files}
			run(Options{FS: slow, WorkDir: ".", Paths: []string{"."}})
			synctest.Wait()
			if count := slow.opening.Load(); count > 0 {
				t.Errorf("%s: %d files are still being read", name, count)
			}
		})
	}
}
