// Package lsp is the language server: diagnostics, code actions, hover and inlay hints, from unsaved buffers.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const serverName = "gdnetlint"

// inboxSize is how far the reader may run ahead of the worker.
const inboxSize = 4096

// inbox hands messages from the reader to the worker, in order.
type inbox chan *jsonrpc2.Request

func (i inbox) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) { i <- request }

// server belongs to one goroutine, the worker, so neither it nor the models need a lock.
type server struct {
	conn     *jsonrpc2.Conn
	inbox    inbox
	version  string
	client   capabilities
	encoding encoding

	initialized, shutDown bool

	folders []folder
	// documents, targets and published are keyed by the system's path.
	documents map[string]*document
	targets   map[string]*target
	published map[string]publishParams
	// watched holds the projects outside the folders that the client was asked to watch.
	watched map[string]bool
	// unpublished is set when the client's diagnostics may be out of date.
	unpublished bool
	// toldGaps holds, for each target's path, the keys of the gaps that the user was last told of.
	toldGaps map[string]string
	// gapsDue is set by a change to the files or the folders. Typing does not set it, so it brings no message.
	gapsDue bool
	// hintsShown is set while the client has hints that follow from the present analysis, and hintsStale once that has changed.
	hintsShown, hintsStale bool
}

// Serve answers one client until it sends exit or closes the input. Exit without shutdown is an error.
func Serve(in io.Reader, out io.Writer, version string) error {
	messages, done := make(inbox, inboxSize), make(chan struct{})
	defer close(done)
	s := &server{
		inbox:     messages,
		version:   version,
		documents: map[string]*document{},
		targets:   map[string]*target{},
		published: map[string]publishParams{},
		watched:   map[string]bool{},
		toldGaps:  map[string]string{},
		gapsDue:   true,
	}
	ended := func() {
		close(messages)
		<-done
	}
	s.conn = jsonrpc2.NewConn(context.Background(), &stream{in: bufio.NewReader(in), out: out, ended: ended}, messages)
	defer s.conn.Close()
	idle := time.AfterFunc(idleAfter, collectAhead)
	defer idle.Stop()
	for request := range messages {
		idle.Stop()
		if request.Method == "exit" {
			if !s.shutDown {
				return errors.New("the editor sent exit before shutdown")
			}
			break
		}
		s.answer(request)
		if s.unpublished && !s.shutDown && len(messages) == 0 {
			s.catchUp()
		}
		idle.Reset(idleAfter)
	}
	return nil
}

// catchUp analyses, and publishes unless a message is waiting, which may make the results stale.
func (s *server) catchUp() {
	defer func() {
		if cause := recover(); cause != nil {
			clear(s.targets) // Any of them may be half updated.
			s.unpublished = false
			s.showError(fmt.Sprintf("the check failed: %v", cause))
		}
	}()
	s.analyse()
	if s.gapsDue {
		s.gapsDue = false
		s.tellGaps()
	}
	if s.unpublished && len(s.inbox) == 0 {
		s.publish()
		s.refreshHints()
	}
}

func (s *server) answer(request *jsonrpc2.Request) {
	result, err := s.dispatch(request)
	failure, ok := errors.AsType[*jsonrpc2.Error](err)
	if err != nil && !ok {
		failure = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: request.Method + ": " + err.Error()}
	}
	// A write fails only when the client has gone, which also ends the input.
	switch {
	case !request.Notif && err == nil:
		_ = s.conn.Reply(context.Background(), request.ID, result)
	case !request.Notif:
		_ = s.conn.ReplyWithError(context.Background(), request.ID, failure)
	case err != nil && (failure.Code == jsonrpc2.CodeInvalidParams || failure.Code == jsonrpc2.CodeInternalError):
		s.notify("window/logMessage", object{"type": messageError, "message": failure.Message})
	}
}

func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params) // As in answer.
}

func (s *server) dispatch(request *jsonrpc2.Request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprintf("%s failed: %v", request.Method, cause)}
		}
	}()
	switch {
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server has shut down"}
	case s.initialized && request.Method == "initialize":
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is already initialized"}
	case !s.initialized && request.Method != "initialize":
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "send initialize first"}
	}
	switch request.Method {
	case "initialize":
		return call(request, s.initialize)
	case "initialized":
		s.watch("workspace", "**/*")
		s.unpublished = true
	case "shutdown":
		s.shutDown = true
	case "textDocument/didOpen":
		return nil, apply(request, s.didOpen)
	case "textDocument/didChange":
		return nil, apply(request, s.didChange)
	case "textDocument/didClose":
		return nil, apply(request, s.didClose)
	case "textDocument/didSave":
		s.rescan()
		return nil, apply(request, s.didSave)
	case "workspace/didChangeConfiguration":
		s.rescan()
	case "workspace/didChangeWatchedFiles":
		return nil, apply(request, s.didChangeFiles)
	case "workspace/didChangeWorkspaceFolders":
		return nil, apply(request, s.didChangeFolders)
	case "textDocument/codeAction":
		return call(request, s.codeActions)
	case "textDocument/hover":
		return call(request, s.hover)
	case "textDocument/inlayHint":
		return call(request, s.inlayHints)
	default:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "the server has no method " + request.Method}
	}
	return nil, nil
}

func apply[P any](request *jsonrpc2.Request, handle func(P) error) error {
	if request.Params == nil {
		return errors.New("the message has no params")
	}
	var params P
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		return err
	}
	return handle(params)
}

func call[P, R any](request *jsonrpc2.Request, handle func(P) (R, error)) (result R, err error) {
	err = apply(request, func(params P) error {
		result, err = handle(params)
		return err
	})
	return result, err
}

func (s *server) initialize(params initializeParams) (object, error) {
	folders := params.WorkspaceFolders
	if len(folders) == 0 && params.RootURI != "" {
		folders = []identifier{{params.RootURI}}
	}
	if err := s.addFolders(folders); err != nil {
		return nil, err
	}
	s.initialized, s.client, s.encoding = true, params.Capabilities, utf16Units
	offered := s.client.General.PositionEncodings
	if i := slices.IndexFunc(offered, encoding.known); i >= 0 {
		s.encoding = offered[i]
	}
	return object{
		"serverInfo": object{"name": serverName, "version": s.version},
		"capabilities": object{
			"positionEncoding":   s.encoding,
			"textDocumentSync":   object{"openClose": true, "change": syncIncremental, "save": true},
			"codeActionProvider": object{"codeActionKinds": []string{kindQuickFix, kindAnyFixAll, kindFixAll}},
			"hoverProvider":      true,
			"inlayHintProvider":  true,
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

// watch asks the client for file events. The patterns match every name, since folders are renamed too.
func (s *server) watch(id string, pattern any) {
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return
	}
	// The answer does not matter: a save finds the changes anyway.
	_, _ = s.conn.DispatchCall(context.Background(), "client/registerCapability", object{"registrations": []object{{
		"id": id, "method": "workspace/didChangeWatchedFiles",
		"registerOptions": object{"watchers": []object{{"globPattern": pattern}}},
	}}})
}

func (s *server) hover(params documentParams) (object, error) {
	path, err := s.pathOf(params.TextDocument.URI)
	doc := s.documents[path]
	if doc == nil {
		return nil, err
	}
	s.catchUp()
	owner, offset := s.owner(path), doc.current.offset(params.Position, s.encoding)
	offset, _, ok := shift(changesBetween(doc.current.content, doc.analysed), offset, offset)
	if owner == nil || !ok {
		return nil, nil
	}
	format := chooseMarkup(s.client.TextDocument.Hover.ContentFormat)
	description, at, ok := hoverAt(owner.games, owner.name(path), offset, format)
	if runners, place, found := describeRunners(owner, owner.name(path), offset, format); found && ok {
		description = runners + "\n" + description
	} else if found {
		description, at, ok = runners, place, true
	}
	if !ok {
		return nil, nil
	}
	result := object{"contents": object{"kind": format, "value": description}}
	if place, ok := s.newView().locate(owner, at); ok {
		result["range"] = place.Range
	}
	return result, nil
}
