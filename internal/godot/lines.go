package godot

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"time"
)

const (
	longestLine  = 4 << 10
	largestPipe  = 1 << 20
	leftoverWait = 500 * time.Millisecond
)

// readLines passes on each line without its ending, and drops what a line has beyond longestLine.
func readLines(from io.Reader, line func(string)) {
	reader := bufio.NewReaderSize(from, longestLine)
	for continued := false; ; {
		text, cut, err := reader.ReadLine()
		if err != nil {
			return
		}
		if !continued {
			line(strings.ToValidUTF8(string(text), ""))
		}
		continued = cut
	}
}

// drain reads a pipe until its deadline passes, and then only what the pipe holds. The end of the file may never
// come, because a program that the game starts in a session of its own keeps the pipe open.
type drain struct {
	pipe     *os.File
	leftover io.Reader
}

func (d *drain) Read(into []byte) (int, error) {
	if d.leftover == nil {
		n, err := d.pipe.Read(into)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		rest := make([]byte, largestPipe)
		if err := d.pipe.SetReadDeadline(time.Now().Add(leftoverWait)); err != nil {
			return 0, err
		}
		n, _ = d.pipe.Read(rest) // Any error means that nothing is left.
		d.leftover = bytes.NewReader(rest[:n])
	}
	return d.leftover.Read(into)
}
