package console

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// maxLine is how many bytes of a line are kept.
	maxLine   = 1024
	tailLines = 10
)

// Log is the console of one peer. It is safe for concurrent use, and its memory is bounded whatever is printed.
type Log struct {
	peer string
	now  func() time.Time

	mutex  sync.Mutex
	step   string
	lines  int
	tail   []string
	open   bool
	draft  draft
	folder folder
}

// NewLog returns an empty log of a running peer.
func NewLog(peer string) *Log {
	return &Log{peer: peer, now: time.Now, folder: folder{index: map[string]int{}, perPlace: map[string]int{}}}
}

// Peer returns the name of who prints the log.
func (l *Log) Peer() string { return l.peer }

// Line reads the next line, with or without its line end.
func (l *Log) Line(text string) {
	text = shorten(plain(text))
	line := strings.TrimSpace(text)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.lines++
	if line == "" {
		return
	}
	if len(l.tail) == tailLines {
		l.tail = slices.Delete(l.tail, 0, 1)
	}
	l.tail = append(l.tail, text)

	if message, prefixed, starts := header(line); starts {
		l.closeDraft()
		message.Peer, message.Step, message.First = l.peer, l.step, l.now()
		l.draft, l.open = draft{Message: message, prefixed: prefixed, fromEditor: isEditorHeader(line)}, true
	} else if l.open && !l.draft.take(line) {
		l.closeDraft()
	}
}

func (l *Log) closeDraft() {
	if l.open && l.draft.real() {
		l.folder.add(l.draft.Message)
	}
	l.open = false
}

// SetStep names the step in which further messages are printed.
func (l *Log) SetStep(step string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.step = step
}

// Messages returns the folded messages so far, in order of first appearance.
func (l *Log) Messages() []Message {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	soFar := l.folder.clone()
	if l.open && l.draft.real() {
		latest := l.draft.Message
		latest.Frames = slices.Clone(latest.Frames)
		soFar.add(latest)
	}
	messages := make([]Message, len(soFar.messages))
	for i, message := range soFar.messages {
		messages[i] = message.Message
	}
	return messages
}

// Lines counts the lines of any kind.
func (l *Log) Lines() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.lines
}

// Tail returns the last few lines that are not blank.
func (l *Log) Tail() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.tail)
}

// shorten copies the start of a long line, so that the rest can be freed.
func shorten(text string) string {
	if len(text) <= maxLine {
		return text
	}
	return strings.ToValidUTF8(text[:maxLine], "") + "…"
}
