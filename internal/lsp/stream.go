package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// lengthHeader is not anchored at the start, since the body of a broken message runs into the next header.
var lengthHeader = regexp.MustCompile(`(?i)content-length:\s*(\d+)\s*$`)

// stream frames messages. Unlike the library's, it answers a malformed one and reads on.
type stream struct {
	in *bufio.Reader
	// ended runs when the input ends, while replies can still be written.
	ended func()

	writing sync.Mutex
	out     io.Writer
}

func (s *stream) Close() error { return nil }

func (s *stream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			s.ended()
			return err
		}
		if err = json.Unmarshal(body, message); err == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero()
		if json.Valid(body) {
			var request struct{ ID *jsonrpc2.ID }
			if json.Unmarshal(body, &request) != nil {
				request.ID = nil
			}
			s.refuse(request.ID, jsonrpc2.CodeInvalidRequest, "the message is not a JSON-RPC request: "+err.Error())
		} else {
			s.refuse(nil, jsonrpc2.CodeParseError, "the message is not JSON: "+err.Error())
		}
	}
}

func (s *stream) readBody() ([]byte, error) {
	length, started := int64(-1), false
	for {
		line, err := s.in.ReadString('\n')
		switch {
		case err != nil:
			return nil, err
		case strings.TrimSpace(line) != "":
			started = true
			if match := lengthHeader.FindStringSubmatch(line); match != nil {
				if length, err = strconv.ParseInt(match[1], 10, 30); err != nil {
					length = -1
				}
			}
		case length >= 0:
			return io.ReadAll(io.LimitReader(s.in, length))
		case started:
			started = false
			s.refuse(nil, jsonrpc2.CodeParseError, "the message has no valid Content-Length header")
		}
	}
}

func (s *stream) refuse(id *jsonrpc2.ID, code int64, message string) {
	// A client that has gone also ends the input.
	_ = s.WriteObject(object{"jsonrpc": "2.0", "id": id, "error": &jsonrpc2.Error{Code: code, Message: message}})
}
