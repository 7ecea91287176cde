// Package disk translates between the user's paths and those of an [fs.FS]
// rooted at the volume, in which a project's enclosing folders can be reached.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
)

// Volume is the whole file system on Unix, and one drive or share on Windows.
type Volume struct {
	FS fs.FS

	style   style
	root    place
	workDir place
	// shellDir is workDir as the user's shell spells it, perhaps through symbolic links.
	shellDir place
}

// Open returns the volume that holds a path. Relative paths start at workDir, which is absolute.
func Open(workDir, path string) (*Volume, error) {
	// The system resolves ".." from the real folder, whatever link led to it.
	resolved, err := filepath.EvalSymlinks(workDir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the working directory: %w", err)
	}
	volume := newVolume(style{windows: runtime.GOOS == "windows"}, resolved, workDir, path)
	volume.FS = openRoot(volume.Path("."))
	return volume, nil
}

func newVolume(s style, workDir, shellDir, path string) *Volume {
	volume := &Volume{style: s, workDir: s.split(workDir), shellDir: s.split(shellDir)}
	volume.root = place{volume.absolute(path).volume, "/"}
	return volume
}

// WorkDir returns the working directory's name in FS, or "" if it lies on another volume.
func (v *Volume) WorkDir() string {
	name, _ := v.style.relative(v.root, v.workDir)
	return name
}

// Name returns the name in FS of an existing file or folder.
func (v *Volume) Name(path string) (string, error) {
	if path == "" {
		return "", errors.New("a path is empty; use . for the working directory")
	}
	name, ok := v.style.relative(v.root, v.absolute(path))
	if !ok {
		return "", fmt.Errorf("%s is not on %s; check one drive at a time", path, v.Path("."))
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
func (v *Volume) Path(name string) string { return v.style.spell(v.place(name)) }

func (v *Volume) place(name string) place { return place{v.root.volume, path.Join("/", name)} }

// Display returns a name in FS as users see it: relative to the working directory, with forward slashes.
func (v *Volume) Display(name string) string {
	target := v.place(name)
	if shown, ok := v.style.relative(v.workDir, target); ok {
		return shown
	}
	return target.volume + target.rest
}

func (v *Volume) absolute(typed string) place {
	p := v.style.split(typed)
	p.volume = cmp.Or(p.volume, v.workDir.volume)
	if path.IsAbs(p.rest) {
		rest, ok := v.style.relative(v.shellDir, p)
		if !ok || !fs.ValidPath(rest) {
			return p
		}
		p = place{v.workDir.volume, rest}
	}
	if v.style.same(p.volume, v.workDir.volume) {
		return place{p.volume, path.Join(v.workDir.rest, p.rest)}
	}
	// In D:game, only Windows knows the other drive's working directory.
	if completed, err := filepath.Abs(typed); err == nil {
		return v.style.split(completed)
	}
	return place{p.volume, path.Join("/", p.rest)}
}
