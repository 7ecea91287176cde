package scratch

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// dataDir is where the editor keeps what it imports.
const dataDir = ".godot"

// toolFolders belong to version control, editors and package managers, and no game reads them.
var toolFolders = []string{dataDir, ".import", ".mono", ".git", ".hg", ".svn", ".jj", ".plastic", ".idea", ".vs", ".vscode", ".venv", "node_modules"}

// source is a folder, or what a file should hold: the file at path, or else text.
type source struct {
	path string
	info fs.FileInfo
	text []byte
}

func (s source) isDir() bool { return s.info != nil && s.info.IsDir() }

func (s source) open() (io.ReadCloser, error) {
	if s.info == nil {
		return io.NopCloser(bytes.NewReader(s.text)), nil
	}
	return os.Open(s.path)
}

// writeTo makes a new, writable file or folder. It never writes into an old file, which may be linked to another.
func (s source) writeTo(target string) error {
	if s.isDir() {
		return os.MkdirAll(target, 0o755)
	}
	from, err := s.open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.RemoveAll(target); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if s.info != nil {
		mode |= s.info.Mode() & 0o111
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		to.Close()
		return err
	}
	return to.Close()
}

// sources are by slash path from the root, which is ".".
type sources map[string]source

// list finds the files and folders under root, through links. It leaves out dangling links, special files, links to a
// folder that they are in, and the copies themselves.
func (c *Copy) list(root string, skip func(name string) bool) (sources, error) {
	copies, err := os.Stat(filepath.Dir(c.slot))
	if err != nil {
		return nil, err
	}
	found := sources{}
	var visit func(name, file string, around []fs.FileInfo) error
	visit = func(name, file string, around []fs.FileInfo) error {
		info, err := os.Stat(file)
		switch {
		case err != nil && name == ".":
			return err
		case err != nil:
			if link, _ := os.Lstat(file); os.IsNotExist(err) || link != nil {
				return nil
			}
			return err
		case info.Mode().IsRegular() && name != ".":
			found[name] = source{path: file, info: info}
			return nil
		case name != "." && (!info.IsDir() || slices.ContainsFunc(around, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) })):
			return nil
		}
		found[name] = source{path: file, info: info}
		entries, err := os.ReadDir(file)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if inner := path.Join(name, entry.Name()); !skip(inner) {
				if err := visit(inner, filepath.Join(file, entry.Name()), append(around, info)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return found, visit(".", root, append(foldersAround(root), copies))
}

func foldersAround(dir string) (around []fs.FileInfo) {
	for outer := filepath.Dir(dir); outer != dir; dir, outer = outer, filepath.Dir(outer) {
		if info, err := os.Stat(outer); err == nil {
			around = append(around, info)
		}
	}
	return around
}

func (s sources) replace(name string, text []byte) error {
	if _, err := filepath.Localize(name); err != nil || s[name].isDir() {
		return fmt.Errorf("%q is not the path of a file within the project", name)
	}
	s[name] = source{text: text}
	for dir := path.Dir(name); !s[dir].isDir(); dir = path.Dir(dir) {
		if _, isFile := s[dir]; isFile {
			return fmt.Errorf("%q cannot be added, because %q is a file", name, dir)
		}
		s[dir] = s["."]
	}
	return nil
}
