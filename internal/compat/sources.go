package compat

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"gdnetlint/internal/gitfs"
	"gdnetlint/internal/project"
)

// Sources is the files behind the two versions, which tell whether what was not read has changed.
type Sources struct {
	Old, Now   fs.FS
	Submodules []gitfs.Submodule
	// Path is what the user asked about, and Folder is that or the one around it.
	Path, Folder string
	// Display turns a path into the one that users see.
	Display func(string) string
}

// same reports whether a file is missing from both versions, or differs at most in the line endings that git converts.
func (s Sources) same(oldName, nowName string) bool {
	old, oldErr := fs.ReadFile(s.Old, oldName)
	now, nowErr := fs.ReadFile(s.Now, nowName)
	if oldErr != nil || nowErr != nil {
		return errors.Is(oldErr, fs.ErrNotExist) && errors.Is(nowErr, fs.ErrNotExist)
	}
	return bytes.Equal(withoutReturns(old), withoutReturns(now))
}

func withoutReturns(data []byte) []byte {
	if bytes.IndexByte(data, 0) >= 0 {
		return data // Binary, as git judges it.
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// sameProject reports whether the scripts, scenes and settings below a folder are the same in both versions.
func (s Sources) sameProject(root string) bool {
	same := true
	for _, fsys := range []fs.FS{s.Old, s.Now} {
		err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && name != root && project.SkippedFolder(path.Base(name)):
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains([]string{".gd", ".cs", ".tscn", ".scn", ".tres", ".res", ".godot"}, project.Ext(name)):
				same = same && s.same(name, name)
			}
			return nil
		})
		same = same && err == nil
	}
	return same
}

// inOtherWorktree reports whether a folder lies in a linked worktree below the one that is compared. No revision holds that.
func (s Sources) inOtherWorktree(dir string) bool {
	repository := project.NewFinder(s.Now).Repository(dir)
	if project.Within(s.Folder, repository) {
		return false
	}
	link, _ := fs.ReadFile(s.Now, path.Join(repository, ".git")) // A clone has a folder there.
	return path.Base(path.Dir(string(bytes.TrimSpace(link)))) == "worktrees"
}

// godot3 returns the roots of the projects that either version has for Godot 3.
func (s Sources) godot3() (roots []string) {
	for _, fsys := range []fs.FS{s.Old, s.Now} {
		for _, found := range project.NewFinder(fsys).Find(s.Folder) {
			if found.ReadSettings(); found.Settings.Version().Major == 3 && !s.inOtherWorktree(found.Root) {
				roots = append(roots, found.Root)
			}
		}
	}
	return roots
}
