// Package gitfs shows a git revision as a file system, with its files as a checkout would have them. It fetches nothing.
package gitfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Open reads the tree of a revision of the repository whose root is dir. The tree appears at mount,
// so that its files can have the same names as those on the disk. The caller closes the result.
func Open(dir, revision, mount string) (*FS, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("cannot find `git`; install it, or add it to PATH")
	}
	top := &repository{dir: dir}
	if _, err := top.git("rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	commit, ok := top.commitOf(revision)
	if !ok {
		return nil, fmt.Errorf("unknown revision `%s`; name a commit, a branch or a tag, and fetch it if the clone is shallow", revision)
	}
	f := &FS{Commit: commit, root: &entry{name: ".", mode: fs.ModeDir}}
	if err := f.mount(top, commit, mount); err != nil {
		_ = f.Close() // The first error is the cause.
		return nil, err
	}
	return f, nil
}

// Close ends git. It returns an error if a file of the revision could not be read.
func (f *FS) Close() (err error) {
	for _, r := range f.repositories {
		err = cmp.Or(err, r.blobs.stop())
	}
	return err
}

// repository is the one that was opened, or one of its submodules.
type repository struct {
	// dir is the working tree. A submodule that has been removed has none, and only a gitDir.
	dir, gitDir string
	blobs       blobs
	// filtered holds the paths that git converts on checkout, other than by Git LFS.
	filtered map[string]bool
	// lfsObjects returns the folder in which Git LFS keeps the contents that it has.
	lfsObjects func() string
}

const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

func (f *FS) mount(r *repository, commit, at string) error {
	listing, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	f.add(path.Join(at, ".git")) // Those who look for the repository's root find it by this.
	var files []string
	submodules := map[string]string{}
	for record := range strings.SplitSeq(listing, "\x00") {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		if len(fields) != 3 || !fs.ValidPath(name) {
			continue
		}
		added := f.add(path.Join(at, name))
		added.repository, added.path, added.object = r, name, fields[2]
		switch fields[0] {
		case submoduleMode:
			submodules[name] = added.object
		case linkMode:
			added.mode = fs.ModeSymlink
		default:
			added.mode, files = 0, append(files, name)
		}
	}
	if err := r.findFilters(files); err != nil {
		return err
	}
	if err := r.blobs.start(r.command("cat-file", "--batch")); err != nil {
		return err
	}
	f.repositories = append(f.repositories, r)
	return f.mountSubmodules(r, commit, at, submodules)
}

func (r *repository) commitOf(revision string) (commit string, ok bool) {
	if strings.HasPrefix(revision, "-") {
		return "", false // No branch or tag starts so, and git would read it as an option.
	}
	// Two steps, since a suffix would become part of the pattern in ":/text".
	object, err := r.git("rev-parse", "--verify", "--quiet", revision)
	if err != nil || strings.HasPrefix(object, "^") {
		return "", false
	}
	commit, err = r.git("rev-parse", "--verify", "--quiet", object+"^{commit}")
	return commit, err == nil
}

func (r *repository) command(args ...string) *exec.Cmd {
	if r.gitDir == "" {
		cmd := exec.Command("git", args...)
		cmd.Dir = r.dir
		return cmd
	}
	cmd := exec.Command("git", append([]string{"--git-dir", r.gitDir, "--work-tree", "."}, args...)...)
	cmd.Dir = cmp.Or(r.dir, r.gitDir)
	// In a hook, this names the index of the outer repository.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "GIT_INDEX_FILE=") })
	return cmd
}

func (r *repository) git(args ...string) (string, error) { return output(r.command(args...)) }

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("git cannot read the repository: %s", cmp.Or(strings.TrimPrefix(reason, "fatal: "), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// sharedPath returns where a repository keeps something that all its working trees share, or "".
func (r *repository) sharedPath(name string) string {
	dir, err := r.git("rev-parse", "--git-common-dir")
	if err != nil {
		return ""
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(cmp.Or(r.dir, r.gitDir), dir)
	}
	return filepath.Join(dir, name)
}
