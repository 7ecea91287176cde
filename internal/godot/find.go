// Package godot finds the user's engine, and runs it in processes that cannot outlive this one.
package godot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	oldestMinor = 3
	howToName   = "name the Godot editor's executable with --engine or $GODOT"
)

// answerLimit is long because macOS and virus scanners read a whole program before its first start.
var answerLimit = 30 * time.Second

var versionLine = regexp.MustCompile(`^(\d{1,3})\.(\d{1,3})(\.\d+)*\.(stable|dev|alpha|beta|rc)\d*(\.[[:graph:]]+)?$`)

// Engine is an editor binary of Godot 4.3 or a later 4.x.
type Engine struct {
	Path    string // Absolute.
	Version string // As --version prints it, such as 4.4.1.stable.official.49a5bc7b6.
	Minor   int
}

// Find checks and returns the engine that is named, else $GODOT, else godot or godot4 on PATH.
func Find(ctx context.Context, named string) (*Engine, error) {
	path, err := locate(cmp.Or(named, os.Getenv("GODOT")))
	if err != nil {
		return nil, err
	}
	engine := &Engine{Path: path}
	if err := engine.readVersion(ctx); err != nil {
		return nil, err
	}
	isEditor := false
	err = engine.ask(ctx, "--help", func(line string) {
		isEditor = isEditor || strings.Contains(line, "--project-manager")
	})
	if err != nil {
		return nil, err
	}
	if !isEditor {
		return nil, fmt.Errorf("%s is an export template or an exported game, which cannot import a project; %s", path, howToName)
	}
	return engine, nil
}

func locate(name string) (string, error) {
	if name == "" {
		for _, usual := range []string{"godot", "godot4"} {
			if path, err := exec.LookPath(usual); err == nil {
				return filepath.Abs(path)
			}
		}
		return "", errors.New("neither godot nor godot4 is on PATH; " + howToName)
	}
	if path, err := exec.LookPath(name); err == nil || errors.Is(err, exec.ErrDot) {
		return filepath.Abs(path)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the engine %s does not exist; %s", name, howToName)
	case err != nil:
		return "", fmt.Errorf("cannot read the engine: %w", err)
	case info.IsDir() && filepath.Ext(path) == ".app":
		return "", fmt.Errorf("the engine %s is a folder; name %s", name, filepath.Join(name, "Contents", "MacOS", "Godot"))
	case info.IsDir():
		return "", fmt.Errorf("the engine %s is a folder; %s", name, howToName)
	}
	if path, err = exec.LookPath(path); err != nil {
		return "", fmt.Errorf("the engine %s is not executable", name)
	}
	return path, nil
}

func (e *Engine) readVersion(ctx context.Context) error {
	var first string
	var version []string
	err := e.ask(ctx, "--version", func(line string) {
		line = strings.TrimSpace(line)
		first = cmp.Or(first, line)
		if version == nil {
			version = versionLine.FindStringSubmatch(line)
		}
	})
	if err != nil {
		return err
	}
	if version == nil {
		return fmt.Errorf("%s is not Godot, or cannot run here: --version printed %.200q", e.Path, first)
	}
	e.Version = version[0]
	e.Minor, _ = strconv.Atoi(version[2]) // At most three digits.
	if version[1] != "4" || e.Minor < oldestMinor {
		return fmt.Errorf("%s is Godot %s, but 4.%d or a later 4.x is needed", e.Path, e.Version, oldestMinor)
	}
	return nil
}

// ask ignores the exit status, which some versions set after --version and --help.
func (e *Engine) ask(ctx context.Context, flag string, line func(string)) error {
	process, err := launch(exec.Command(e.Path, flag), false, line)
	if err != nil {
		return err
	}
	defer process.Stop()
	select {
	case <-process.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(answerLimit):
		return fmt.Errorf("%s did not answer %s within %v; %s", e.Path, flag, answerLimit, howToName)
	}
}
