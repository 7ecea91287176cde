package play

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gdnetlint/internal/record"
)

const (
	// floodLines is more than a game prints on purpose.
	floodLines = 50_000
	// mostKeptLines keeps a flood from filling the disk.
	mostKeptLines = 4 * floodLines
)

// recording writes each peer's console to NAME.log, and the moments to moments.jsonl. With no folder it does nothing.
type recording struct {
	folder  string
	files   []*os.File
	writers []*bufio.Writer
	moments *json.Encoder
}

func newRecording(folder string) (*recording, error) {
	r := &recording{folder: folder}
	if folder == "" {
		return r, nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, fmt.Errorf("cannot keep the session: %w", err)
	}
	out, err := r.create("moments.jsonl")
	r.moments = json.NewEncoder(out)
	return r, err
}

func (r *recording) create(name string) (*bufio.Writer, error) {
	path := filepath.Join(r.folder, name)
	// A peer that is started again gets a new file, and what the last one has yet to flush goes nowhere.
	_ = os.Remove(path)
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot keep the session: %w", err)
	}
	out := bufio.NewWriter(file)
	r.files, r.writers = append(r.files, file), append(r.writers, out)
	return out, nil
}

func (r *recording) log(peer string) (func(line string), error) {
	if r.folder == "" {
		return func(string) {}, nil
	}
	out, err := r.create(peer + ".log")
	lines := 0
	return func(line string) {
		if lines++; lines <= mostKeptLines {
			fmt.Fprintln(out, line)
		}
	}, err
}

func (r *recording) add(moment record.Moment) {
	if r.moments != nil {
		_ = r.moments.Encode(moment) // The flush reports a failed write.
	}
}

func (r *recording) close() error {
	var errs []error
	for i, file := range r.files {
		errs = append(errs, r.writers[i].Flush(), file.Close())
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("cannot keep the session: %w", err)
	}
	return nil
}
