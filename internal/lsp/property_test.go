package lsp

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"gdnetlint/internal/lint"
)

// freshRun checks a folder from the disk, with no cache and no overlay.
func freshRun(root string, open ...string) (*target, lint.Result) {
	fresh := must(newTarget(root, root))
	options := fresh.options
	options.FS, options.Cache = fresh.volume.FS, nil
	for _, name := range open {
		options.Editing = append(options.Editing, path.Join(options.Paths[0], name))
	}
	return fresh, lint.Run(options)
}

func (e *editor) sources() []string {
	names := slices.Collect(maps.Keys(e.buffers))
	err := fs.WalkDir(os.DirFS(e.root), ".", func(name string, _ fs.DirEntry, err error) error {
		if extension := path.Ext(name); extension == ".gd" || extension == ".tscn" {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		e.Fatal(err)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestFindingsEqualAFreshRunAfterAnyEdits(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			e := start(t, copyOf(t, demo), []encoding{utf8Units, utf16Units, utf32Units}[seed%3], ".")
			u := user{editor: e, random: rand.New(rand.NewPCG(seed, 0)), watches: seed%2 == 0}
			for range 8 {
				lastParsed := map[string]string{}
				for range 10 {
					u.act()
					for name, buffer := range e.buffers {
						if parses(name, buffer) {
							lastParsed[name] = buffer
						}
					}
				}
				u.finishTyping(lastParsed)
				e.compareWithFreshRun()
			}
		})
	}
}

// user edits at random. Unless it watches, the server hears of changes on disk only through a later save.
type user struct {
	*editor
	random  *rand.Rand
	watches bool
}

func pick[T any](u user, from []T) T { return from[u.random.IntN(len(from))] }

func (u user) changedOnDisk(name string, event int) {
	if u.watches {
		u.report(name, event)
	} else {
		u.notify("textDocument/didSave", nil)
	}
}

func (u user) act() {
	name := pick(u, u.sources())
	content := u.text(name)
	starts := slices.Concat(newText(content).starts, []int{len(content)})
	line := u.random.IntN(len(starts) - 1)
	start, end := starts[line], starts[line+1]
	switch u.random.IntN(11) {
	case 0:
		u.splice(name, start, end, "")
	case 1:
		u.splice(name, start, start, pick(u, strings.SplitAfter(u.text(pick(u, u.sources())), "\n")))
	case 2:
		at := start + len(strings.TrimRight(content[start:end], "\r\n"))
		u.splice(name, at, at, pick(u, []string{" # é😀", "(", "\"", "\r\n", " # gdnetlint: ignore godot3-name"}))
	case 3:
		u.splice(name, len(content), len(content), fmt.Sprintf("\n@rpc\nfunc f%d(): print(\"😀\", get_tree().get_network_unique_id())\n", u.serial))
	case 4:
		u.close(name)
	case 5:
		u.write(name, content)
		u.changedOnDisk(name, fileCreated)
	case 6:
		if _, open := u.buffers[name]; !open {
			u.write(name, content[:start]+content[end:])
			u.changedOnDisk(name, fileChanged)
		}
	case 7:
		created := fmt.Sprintf("%s/new%d/%s", path.Dir(name), u.serial, path.Base(name))
		u.write(created, content)
		u.changedOnDisk(path.Dir(created), fileCreated)
	case 8:
		u.rename(name)
	case 9:
		if actions := u.actions(name, span{End: position{Line: uint32(len(starts))}}); len(actions) > 0 {
			u.apply(pick(u, actions))
		}
	default:
		u.settle()
	}
}

// rename moves a file, or its folder unless that is a project.
func (u user) rename(name string) {
	if strings.Count(name, "/") > 1 {
		name = path.Dir(name)
	}
	renamed := fmt.Sprintf("%s/moved%d%s", path.Dir(name), u.serial, path.Ext(name))
	if os.Rename(u.path(name), u.path(renamed)) == nil {
		u.changedOnDisk(name, fileDeleted)
		u.changedOnDisk(renamed, fileCreated)
	}
}

// finishTyping leaves no buffer with a syntax error.
func (u user) finishTyping(lastParsed map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(u.buffers)) {
		switch good, known := lastParsed[name]; {
		case parses(name, u.buffers[name]):
		case known:
			u.splice(name, 0, len(u.buffers[name]), good)
		default:
			u.close(name)
		}
	}
}

func (e *editor) compareWithFreshRun() {
	saved := &editor{TB: e.TB, root: copyOf(e.TB, e.root)}
	for name, buffer := range e.buffers {
		saved.write(name, buffer)
	}
	var got, want []string
	fresh, result := freshRun(saved.root, slices.Collect(maps.Keys(e.buffers))...)
	for _, found := range result.Findings {
		if name := strings.TrimPrefix(found.At.File.Path, fresh.options.Paths[0]+"/"); found.Rule != syntaxRule {
			want = append(want, fmt.Sprintln(name, found.At.Start, found.At.End, found.Rule, found.Message, len(found.Related)))
		}
	}
	e.settle()
	for name, list := range e.diagnostics {
		content := newText(e.text(name))
		for _, shown := range list {
			message, _, _ := strings.Cut(shown.Message, "\nhelp: ")
			got = append(got, fmt.Sprintln(name, content.offset(shown.Range.Start, e.unit), content.offset(shown.Range.End, e.unit), shown.Code, message, len(shown.Related)))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || e.timesTold(fmt.Sprintf(`"type":%d`, messageError)) > 0 {
		e.Fatalf("the server has\n%s\na fresh run has\n%s\ntold %v", got, want, e.told)
	}
}
