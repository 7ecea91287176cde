package console

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxContainers bounds the logs that one file is split into.
const maxContainers = 64

// containerPrefix is what `docker compose logs` puts before each line.
var containerPrefix = pattern(`^([\w.-]+[-_]\d+) +\| ?`)

// Read reads a saved console, in UTF-8 or, with a byte order mark, UTF-16.
// It returns the log of that name, and then one for each container whose lines `docker compose` has mixed in.
func Read(name string, file io.Reader) ([]*Log, error) {
	reader := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 64<<10)
	if start, _ := reader.Peek(512); bytes.IndexByte(start, 0) >= 0 { // ReadSlice reports the error.
		return nil, notText(start)
	}
	logs := []*Log{newSavedLog(name)}
	containers := map[string]*Log{}
	for {
		line, err := readLine(reader)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil && line == "" {
			return logs, nil
		}
		log := logs[0]
		if container, rest := cutContainer(plain(line)); container != "" {
			if containers[container] == nil && len(containers) < maxContainers {
				containers[container] = newSavedLog(container)
				logs = append(logs, containers[container])
			}
			if own := containers[container]; own != nil {
				log, line = own, rest
			}
		}
		log.Line(line)
	}
}

func newSavedLog(peer string) *Log {
	log := NewLog(peer)
	log.now = func() time.Time { return time.Time{} }
	return log
}

// readLine returns as much of the next line as fits the reader's buffer.
func readLine(reader *bufio.Reader) (string, error) {
	start, err := reader.ReadSlice('\n')
	line := string(start)
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = reader.ReadSlice('\n')
	}
	return line, err
}

func cutContainer(line string) (container, rest string) {
	if !strings.Contains(line, " |") {
		return "", line
	}
	parts := containerPrefix().FindStringSubmatch(line)
	if parts == nil {
		return "", line
	}
	return parts[1], line[len(parts[0]):]
}

func notText(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")), bytes.HasPrefix(start, []byte("PK")):
		return errors.New("it is compressed; unpack it first")
	case len(start) > 3 && start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
		return errors.New("it looks like UTF-16 with no byte order mark; save it as UTF-8")
	}
	return errors.New("it is not text")
}

// enginesFunction is how the editor starts a message, which people often copy with it.
var enginesFunction = pattern(`^(\S+ @ )?\w+(\(\))?: `)

// Pasted reads a message that was copied from a console, with or without the lines around its text.
func Pasted(text string) []Message {
	log := newSavedLog("")
	for line := range strings.Lines(text) {
		log.Line(line)
	}
	if len(log.Messages()) == 0 {
		log = newSavedLog("")
		log.Line("ERROR: " + enginesFunction().ReplaceAllString(strings.Join(strings.Fields(text), " "), ""))
	}
	return log.Messages()
}
