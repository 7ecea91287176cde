package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/console"
	"gdnetlint/internal/project"
)

const (
	standardInput = "-"
	// maxPaste is the most bytes that are taken for a single message, as opposed to a log.
	maxPaste = 16 << 10
)

func pathExists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// namesLogs tells files, even mistyped ones, from the words of a message that the shell has split.
func namesLogs(args []string) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg string) bool {
		looksLikeOne := slices.Contains([]string{".log", ".txt"}, project.Ext(arg)) && !strings.Contains(arg, ": ")
		return arg != standardInput && !pathExists(arg) && !looksLikeOne && (len(args) == 1 || !pathExists(args[0]))
	})
}

// explainPaste takes standard input for a log if it has several messages.
func explainPaste(command *cobra.Command) error {
	start, err := io.ReadAll(io.LimitReader(command.InOrStdin(), maxPaste))
	if err != nil {
		return fmt.Errorf("cannot read standard input: %w", err)
	}
	logs, err := console.Read("stdin", io.MultiReader(bytes.NewReader(start), command.InOrStdin()))
	if err != nil {
		return fmt.Errorf("cannot read standard input: %w", err)
	}
	utf16 := bytes.IndexByte(start, 0) >= 0
	if len(start) < maxPaste && !utf16 && countInstances(messagesIn(logs)) <= 1 {
		return explainText(command, strings.TrimSpace(strings.TrimPrefix(string(start), project.BOM)))
	}
	return explainLogs(command, logs)
}

// readLogs names each log after its file, and by the whole path where two files have one name.
func readLogs(command *cobra.Command, args []string) ([]*console.Log, error) {
	var files []string
	for _, arg := range args {
		inside, err := logsIn(arg)
		if err != nil {
			return nil, err
		}
		files = append(files, inside...)
	}
	var logs []*console.Log
	for i, file := range files {
		name := peerOf(file)
		if slices.ContainsFunc(files, func(other string) bool { return other != file && peerOf(other) == name }) {
			name = file
		}
		if slices.Index(files, file) < i {
			continue
		}
		read, err := readLog(command, name, file)
		if err != nil {
			return nil, unreadableLog(file, err)
		}
		logs = append(logs, read...)
	}
	return logs, nil
}

func peerOf(file string) string {
	name := filepath.Base(file)
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// logsIn returns the .log files of a folder, or else the path itself.
func logsIn(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // Opening it reports the error.
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, unreadableLog(path, err)
	}
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && project.Ext(entry.Name()) == ".log" {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s is a folder with no .log file", quoted(path))
	}
	return files, nil
}

func readLog(command *cobra.Command, name, path string) ([]*console.Log, error) {
	if path == standardInput {
		return console.Read("stdin", command.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return console.Read(name, file)
}

func unreadableLog(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist", quoted(path))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot read %s: %w", quoted(path), err)
}
