package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	fuzzedScript = "extends Node\n\n@rpc(\"any_peer\")\nfunc hit(é):\n\tawait ready\n\tprint(multiplayer.get_remote_sender_id())\n\n" +
		"func _ready():\n\thit.rpc_id(1, \"😀\")\n\tget_tree().get_network_unique_id()\n"
	fuzzedScene = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://a.gd\" id=\"1\"]\n" +
		"[node name=\"A\" type=\"Node\"]\nscript = ExtResource(\"1\")\n[node name=\"S\" type=\"MultiplayerSpawner\" parent=\".\"]\n"

	// In these messages, and in fuzzed ones, ROOT stands for the workspace's URI.
	initializeMessage = `{"id":"first","method":"initialize","params":{"rootUri":"ROOT","capabilities":{"general":{"positionEncodings":[%q]},` +
		`"textDocument":{"publishDiagnostics":{"relatedInformation":true},"codeAction":{"codeActionLiteralSupport":{}}}}}}`
	openMessage    = `{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"ROOT/%s","version":1,"text":%q}}}`
	actionsMessage = `{"id":%q,"method":"textDocument/codeAction","params":{"textDocument":{"uri":"ROOT/%s"},"range":{"end":{"line":99}}}}`
)

// FuzzInput sends messages, one a line, and then raw bytes to a server that has a document open.
func FuzzInput(f *testing.F) {
	const script = `"textDocument":{"uri":"ROOT/a.gd","version":2}`
	for i, messages := range []string{
		`{"id":1,"method":"textDocument/hover","params":{` + script + `,"position":{"line":8,"character":7}}}`,
		`{"id":1,"method":"textDocument/inlayHint","params":{` + script + `,"range":{"start":{"line":0,"character":0},"end":{"line":99,"character":0}}}}`,
		`{"method":"textDocument/didChange","params":{` + script + `,"contentChanges":[{"range":{"start":{"line":3,"character":9},"end":{"line":4,"character":1}},"text":"a):\r\n\t"}]}}`,
		`{"method":"textDocument/didChange","params":{` + script + `,"contentChanges":[{"text":"\ufefffunc ("}]}}`,
		`{"method":"textDocument/didSave"}` + "\n" + `{"method":"textDocument/didClose","params":{` + script + `}}`,
		`{"method":"workspace/didChangeWatchedFiles","params":{"changes":[{"uri":"ROOT/a.tscn","type":3},{"uri":"untitled:1"}]}}`,
		`{"method":"workspace/didChangeWorkspaceFolders","params":{"event":{"added":[{"uri":"ROOT/b%20c"}],"removed":[{"uri":"ROOT"}]}}}`,
		fmt.Sprintf(openMessage+"\n"+actionsMessage, "a.tscn", fuzzedScene, "scene", "a.tscn"),
		fmt.Sprintf(openMessage, "b/project.godot", "[autoload]\nA=\"*res://a.gd\"\n"),
		`{"id":2,"method":"shutdown"}` + "\n" + `{"method":"exit"}`,
		"null\n[]\n[{}]\n{\n" + `{"id":1,"result":null}` + "\n" + `{"id":-1.5,"method":7}`,
	} {
		f.Add(uint8(i), messages, "")
	}
	f.Add(uint8(0), "", "Content-Type: x\r\n\r\n"+frame(`{"id":3,"method":"x"}`)+"Content-Length: 99\r\n\r\n{")

	root := fuzzedWorkspace(f)
	f.Fuzz(func(t *testing.T, unit uint8, messages, raw string) {
		encodings := []string{"utf-8", "utf-16", "utf-32"}
		var input strings.Builder
		for _, message := range slices.Concat(
			[]string{fmt.Sprintf(initializeMessage, encodings[int(unit)%len(encodings)]), fmt.Sprintf(openMessage, "a.gd", fuzzedScript)},
			strings.Split(messages, "\n"),
			[]string{fmt.Sprintf(actionsMessage, "last", "a.gd")},
		) {
			input.WriteString(frame(strings.ReplaceAll(message, "ROOT", encodeURI(filepath.ToSlash(root)))))
		}
		input.WriteString(raw)
		texts := stringsIn(input.String())
		for _, text := range texts {
			path, _ := systemPath(text) // What is no URI names no file.
			if _, inside := below(path, root); path != "" && !inside {
				t.Skip("the server would read outside the workspace")
			}
		}
		if answered := serveAll(t, input.String()); !answered["last"] && !slices.Contains(texts, "exit") {
			t.Error("the last request has no answer")
		}
	})
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

// fuzzedWorkspace is a repository, so that the search for other projects stays in it.
func fuzzedWorkspace(f *testing.F) string {
	e := &editor{TB: f, root: must(filepath.EvalSymlinks(f.TempDir()))}
	e.write("project.godot", "config_version=5\n")
	e.write("a.gd", fuzzedScript)
	e.write("a.tscn", fuzzedScene)
	if err := os.Mkdir(e.path(".git"), 0o755); err != nil {
		f.Fatal(err)
	}
	return e.root
}

// stringsIn returns every JSON string that the server could read from an input.
func stringsIn(input string) (texts []string) {
	messages := &stream{in: bufio.NewReader(strings.NewReader(input)), out: io.Discard}
	for body, err := messages.readBody(); err == nil; body, err = messages.readBody() {
		tokens := json.NewDecoder(bytes.NewReader(body))
		tokens.UseNumber()
		for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
			if text, ok := token.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// serveAll returns the ids that were answered. The server recovers from panics, so it looks for their reports.
func serveAll(t *testing.T, input string) map[any]bool {
	in, out := io.Pipe()
	defer in.Close()
	go func() {
		_ = Serve(strings.NewReader(input), out, "test") // Its one error is an early exit.
		out.Close()
	}()
	answered := map[any]bool{}
	for reader := bufio.NewReader(in); ; {
		var message struct {
			ID     any
			Method string
			Params struct{ Message string }
			Error  jsonrpc2.Error
		}
		if err := (jsonrpc2.VSCodeObjectCodec{}).ReadObject(reader, &message); err != nil {
			if !errors.Is(err, io.EOF) {
				t.Errorf("the output is malformed: %v", err)
			}
			return answered
		}
		if told := message.Params.Message; message.Error.Code == jsonrpc2.CodeInternalError ||
			strings.Contains(told, "runtime error") || strings.Contains(told, " failed") && message.Method == "window/showMessage" {
			t.Errorf("the server failed: %+v", message)
		}
		if message.Method == "" {
			answered[message.ID] = true
		}
	}
}
