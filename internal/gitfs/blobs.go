package gitfs

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
)

// blobs is a running git cat-file, which answers one request at a time.
type blobs struct {
	mutex   sync.Mutex
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	// failure is of the file called failed: the first by name that could not be read, since reads come in any order.
	failure error
	failed  string
}

func (b *blobs) start(process *exec.Cmd) (err error) {
	b.process = process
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
	if err != nil && (b.failure == nil || file.name < b.failed) {
		b.failed, b.failure = file.name, fmt.Errorf("git cannot read `%s`: %w", file.name, err)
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

func (b *blobs) stop() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	_ = b.ask.Close() // Wait reports what comes of it.
	return cmp.Or(b.failure, b.process.Wait())
}
