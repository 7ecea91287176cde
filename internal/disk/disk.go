// Package disk translates between the user's paths and those of an [fs.FS]
// rooted at the volume, in which a project's enclosing folders can be reached.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// Volume is the whole file system on Unix, and one drive or share on Windows.
type Volume struct {
	FS fs.FS

	root    string
	workDir string
	// shellDir is workDir as the user's shell spells it, perhaps through symbolic links.
	shellDir string
}

// Open returns the volume that holds a path. Relative paths start at workDir, which is absolute.
func Open(workDir, path string) (*Volume, error) {
	// The system resolves ".." from the real folder, whatever link led to it.
	resolved, err := filepath.EvalSymlinks(workDir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the working directory: %w", err)
	}
	volume := &Volume{workDir: resolved, shellDir: workDir}
	volume.root = filepath.VolumeName(volume.absolute(path)) + string(filepath.Separator)
	volume.FS = openRoot(volume.root)
	return volume, nil
}

// WorkDir returns the working directory's name in FS, or "" if it lies on another volume.
func (v *Volume) WorkDir() string {
	name, _ := relative(v.root, v.workDir)
	return name
}

// Name returns the name in FS of an existing file or folder.
func (v *Volume) Name(path string) (string, error) {
	if path == "" {
		return "", errors.New("a path is empty; use . for the working directory")
	}
	name, ok := relative(v.root, v.absolute(path))
	if !ok {
		return "", fmt.Errorf("%s is not on %s; check one drive at a time", path, v.root)
	}
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%s: the path is not valid UTF-8", path)
	}
	if _, err := fs.Stat(v.FS, name); err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err // It has the name in FS, which the user never typed.
		}
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return name, nil
}

// Path returns the system's absolute path for a name in FS.
func (v *Volume) Path(name string) string { return filepath.Join(v.root, filepath.FromSlash(name)) }

// Display returns a name in FS as users see it: relative to the working directory, with forward slashes.
func (v *Volume) Display(name string) string {
	if shown, ok := relative(v.workDir, v.Path(name)); ok {
		return shown
	}
	return filepath.ToSlash(v.Path(name))
}

func (v *Volume) absolute(path string) string {
	switch {
	case filepath.IsAbs(path):
		if rest, ok := relative(v.shellDir, path); ok && filepath.IsLocal(rest) {
			return filepath.Join(v.workDir, rest)
		}
		return filepath.Clean(path)
	case filepath.VolumeName(path) != "", strings.HasPrefix(filepath.ToSlash(path), "/"):
		// Only Windows can complete C:game and \game.
		if completed, err := filepath.Abs(path); err == nil {
			return completed
		}
	}
	return filepath.Join(v.workDir, path)
}

func relative(base, path string) (string, bool) {
	rest, err := filepath.Rel(base, path)
	return filepath.ToSlash(rest), err == nil
}
