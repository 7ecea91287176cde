package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

const demo = "../../fixtures/demo"

type incoming struct {
	ID     *int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *jsonrpc2.Error
}

// editor is a client that keeps buffers and diagnostics, by path from its root.
type editor struct {
	testing.TB
	root     string
	unit     encoding
	out      io.WriteCloser
	messages chan incoming
	served   chan error
	serial   int

	buffers     map[string]string
	diagnostics map[string][]diagnostic
	// told holds the method and params of every other message from the server.
	told []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func copyOf(t testing.TB, dir string) string {
	root := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "my gäme")
	if err := os.CopyFS(root, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return root
}

func connect(t testing.TB, root string) *editor {
	serverIn, out := io.Pipe()
	in, serverOut := io.Pipe()
	e := &editor{
		TB: t, root: root, out: out, messages: make(chan incoming, 1024), served: make(chan error, 1),
		buffers: map[string]string{}, diagnostics: map[string][]diagnostic{},
	}
	go func() {
		e.served <- Serve(serverIn, serverOut, "test")
		serverOut.Close()
	}()
	go func() {
		defer close(e.messages)
		for reader := bufio.NewReader(in); ; {
			var message incoming
			if (jsonrpc2.VSCodeObjectCodec{}).ReadObject(reader, &message) != nil {
				return
			}
			e.messages <- message
		}
	}()
	t.Cleanup(func() {
		out.Close()
		in.Close()
	})
	return e
}

func start(t testing.TB, root string, unit encoding, folders ...string) *editor {
	e := connect(t, root)
	e.unit = unit
	var uris []identifier
	for _, name := range folders {
		uris = append(uris, identifier{e.uri(name)})
	}
	e.request("initialize", object{"workspaceFolders": uris, "capabilities": object{
		"general":   object{"positionEncodings": []encoding{unit}},
		"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true, "relativePatternSupport": true}},
		"textDocument": object{
			"publishDiagnostics": object{"relatedInformation": true, "versionSupport": true},
			"codeAction":         object{"codeActionLiteralSupport": object{}},
		},
	}})
	e.notify("initialized", object{})
	e.settle()
	return e
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }
func (e *editor) uri(name string) string  { return encodeURI(filepath.ToSlash(e.path(name))) }
func (e *editor) name(uri string) string {
	return filepath.ToSlash(must(filepath.Rel(e.root, must(systemPath(uri)))))
}

func (e *editor) send(message object) {
	message["jsonrpc"] = "2.0"
	if err := (jsonrpc2.VSCodeObjectCodec{}).WriteObject(e.out, message); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

func (e *editor) request(method string, params any) incoming {
	e.serial++
	e.send(object{"id": e.serial, "method": method, "params": params})
	return e.reply()
}

func (e *editor) reply() incoming {
	for message := range e.messages {
		switch message.Method {
		case "":
			return message
		case "textDocument/publishDiagnostics":
			var list publishParams
			e.decode(message.Params, &list)
			if e.diagnostics[e.name(list.URI)] = list.Diagnostics; len(list.Diagnostics) == 0 {
				delete(e.diagnostics, e.name(list.URI))
			}
		default:
			e.told = append(e.told, message.Method+" "+string(message.Params))
		}
	}
	e.Fatal("the server has gone")
	return incoming{}
}

func (e *editor) decode(data []byte, into any) {
	if err := json.Unmarshal(data, into); err != nil {
		e.Fatalf("%v in %q", err, data)
	}
}

// settle relies on the server publishing before it answers for code actions.
func (e *editor) settle() { e.actions("none.gd", span{}) }

func (e *editor) actions(name string, at span, only ...string) (actions []codeAction) {
	e.decode(e.request("textDocument/codeAction", object{"textDocument": identifier{e.uri(name)}, "range": at, "context": object{"only": only}}).Result, &actions)
	return actions
}

func (e *editor) text(name string) string {
	if buffer, open := e.buffers[name]; open {
		return buffer
	}
	return string(must(os.ReadFile(e.path(name))))
}

func (e *editor) open(name string) {
	if _, open := e.buffers[name]; !open {
		e.buffers[name] = e.text(name)
		e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "text": e.buffers[name]}})
	}
}

func (e *editor) close(name string) {
	delete(e.buffers, name)
	e.notify("textDocument/didClose", object{"textDocument": identifier{e.uri(name)}})
}

func (e *editor) splice(name string, start, end int, with string) {
	e.open(name)
	before := newText(e.buffers[name])
	e.buffers[name] = before.content[:start] + with + before.content[end:]
	e.serial++
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(name), "version": e.serial},
		"contentChanges": []contentChange{{&span{before.position(start, e.unit), before.position(end, e.unit)}, with}},
	})
}

func (e *editor) replace(name, old, with string) {
	start := strings.Index(e.text(name), old)
	if start < 0 {
		e.Fatalf("%s has no %q", name, old)
	}
	e.splice(name, start, start+len(old), with)
	e.settle()
}

func (e *editor) apply(action codeAction) {
	for uri, edits := range action.Edit.Changes {
		name := e.name(uri)
		before := newText(e.text(name))
		for _, edit := range slices.Backward(edits) {
			e.splice(name, before.offset(edit.Range.Start, e.unit), before.offset(edit.Range.End, e.unit), edit.NewText)
		}
	}
	e.settle()
}

func (e *editor) write(name, content string) {
	if err := os.MkdirAll(filepath.Dir(e.path(name)), 0o755); err != nil {
		e.Fatal(err)
	}
	if err := os.WriteFile(e.path(name), []byte(content), 0o644); err != nil {
		e.Fatal(err)
	}
}

const (
	fileCreated = 1
	fileDeleted = 3
)

func (e *editor) report(name string, event int) {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(name), "type": event}}})
}

func (e *editor) find(name, rule string) (diagnostic, bool) {
	for _, shown := range e.diagnostics[name] {
		if shown.Code == rule {
			return shown, true
		}
	}
	return diagnostic{}, false
}

func (e *editor) expect(name, rule string, wanted bool) diagnostic {
	e.Helper()
	e.settle()
	shown, found := e.find(name, rule)
	if found != wanted {
		e.Fatalf("%s in %s: found is %v, with %v; told %v", rule, name, found, e.diagnostics[name], e.told)
	}
	return shown
}

func (e *editor) timesTold(part string) int {
	return strings.Count(strings.Join(e.told, "\n"), part)
}
