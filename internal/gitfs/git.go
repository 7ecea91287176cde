// Package gitfs shows a git revision as a file system. It only reads git's objects, never the working tree or the index.
package gitfs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"strings"
	"sync"
)

// Open reads the tree of a revision of the repository whose root is dir. The tree appears at mount,
// so that its files can have the same names as those on the disk. The caller closes the result.
func Open(dir, revision, mount string) (*FS, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("cannot find `git`; install it, or add it to PATH")
	}
	if _, err := git(dir, "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	commit, ok := commitOf(dir, revision)
	if !ok {
		return nil, fmt.Errorf("unknown revision `%s`; name a commit, a branch or a tag, and fetch it if the clone is shallow", revision)
	}
	listing, err := git(dir, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	f := &FS{Commit: commit, root: &entry{name: ".", mode: fs.ModeDir}}
	f.add(path.Join(mount, ".git"), fs.ModeDir, "") // Those who look for the repository's root find it by this.
	for record := range strings.SplitSeq(listing, "\x00") {
		header, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && fs.ValidPath(name) {
			f.add(path.Join(mount, name), modeOf(fields[0]), fields[2])
		}
	}
	return f, f.blobs.start(dir)
}

func commitOf(dir, revision string) (commit string, ok bool) {
	if strings.HasPrefix(revision, "-") {
		return "", false // No branch or tag starts so, and git would read it as an option.
	}
	// Two steps, since a suffix would become part of the pattern in ":/text".
	object, err := git(dir, "rev-parse", "--verify", "--quiet", revision)
	if err != nil || strings.HasPrefix(object, "^") {
		return "", false
	}
	commit, err = git(dir, "rev-parse", "--verify", "--quiet", object+"^{commit}")
	return commit, err == nil
}

func modeOf(gitMode string) fs.FileMode {
	switch gitMode {
	case "120000":
		return fs.ModeSymlink
	case "160000":
		return fs.ModeDir // A submodule, whose files are in another repository.
	}
	return 0
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	return cmd
}

func git(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := command(dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("git cannot read the repository: %s", cmp.Or(strings.TrimPrefix(reason, "fatal: "), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// blobs is a running git cat-file, which answers one request at a time.
type blobs struct {
	mutex   sync.Mutex
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	// failure is the first file that could not be read.
	failure error
}

func (b *blobs) start(dir string) (err error) {
	b.process = command(dir, "cat-file", "--batch")
	if b.ask, err = b.process.StdinPipe(); err != nil {
		return err
	}
	out, err := b.process.StdoutPipe()
	if err != nil {
		return err
	}
	b.answers = bufio.NewReader(out)
	return b.process.Start()
}

func (b *blobs) read(file *entry) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	data, err := b.request(file.object)
	if err != nil && b.failure == nil {
		b.failure = fmt.Errorf("git cannot read `%s`: %w", file.name, err)
	}
	return data, err
}

func (b *blobs) request(object string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.ask, object); err != nil {
		return nil, err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var kind string
	var size uint
	if _, err := fmt.Sscan(header, &object, &kind, &size); err != nil {
		return nil, errors.New("the repository lacks its contents")
	}
	data := make([]byte, size+1) // A line end follows the contents.
	_, err = io.ReadFull(b.answers, data)
	return data[:size], err
}

// Close ends git. It returns an error if a file of the revision could not be read.
func (f *FS) Close() error {
	_ = f.blobs.ask.Close() // Wait reports what comes of it.
	ended := f.blobs.process.Wait()
	return cmp.Or(f.blobs.failure, ended)
}
