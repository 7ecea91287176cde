package console

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// The bounds on what is remembered. Past them, messages are only counted.
const (
	maxMessages = 1000
	// maxPerPlace keeps one line of the engine, such as push_error, from crowding out the others.
	maxPerPlace = 50
	maxVariants = 7
)

// pause is the shortest silence that ends a streak. Traffic that is sent all the time comes more often.
const pause = 300 * time.Millisecond

const overflowText = "Too many different messages to keep; the rest are only counted."

// folded is a message and all that were taken for repeats of it.
type folded struct {
	Message
	streakStart time.Time
}

// folder keeps one message of each kind, in order of first appearance.
type folder struct {
	messages []*folded
	index    map[string]int
	perPlace map[string]int
	// awaitsNext is the latest message, if that was its first instance.
	awaitsNext *folded
	key        []byte
}

func (f *folder) add(message Message) {
	if f.awaitsNext != nil {
		f.awaitsNext.Next, f.awaitsNext = message.Text, nil
	}
	at, known := f.find(&message)
	if !known {
		f.awaitsNext = &folded{Message: message}
		f.messages = append(f.messages, f.awaitsNext)
		f.index[string(f.key)] = at
		f.perPlace[message.Where]++
	}
	f.messages[at].count(message)
}

// find returns the position that a message is counted at, and leaves its key in f.key.
func (f *folder) find(message *Message) (at int, known bool) {
	f.key = append(append(f.key[:0], message.Kind...), message.Where...)
	placeOnly := len(f.key)
	if len(message.Frames) > 0 {
		f.key = strconv.AppendInt(append(f.key, message.Frames[0].Res...), int64(message.Frames[0].Line), 10)
	}
	f.key = appendWithoutNumbers(append(f.key, ' '), message.Text)
	if at, known := f.index[string(f.key)]; known {
		return at, true
	}
	switch {
	case len(f.messages) >= maxMessages && (message.Kind != Crash || len(f.messages) > maxMessages+1):
		f.key = f.key[:0]
		*message = Message{Kind: Error, Text: overflowText, Peer: message.Peer, Step: message.Step, First: message.First}
	case f.perPlace[message.Where] >= maxPerPlace:
		f.key = f.key[:placeOnly]
	}
	if at, known := f.index[string(f.key)]; known {
		return at, true
	}
	return len(f.messages), false
}

// WithoutNumbers drops what differs between repeats: peer ids, sizes, and the counters in generated names.
func WithoutNumbers(text string) string { return string(appendWithoutNumbers(nil, text)) }

func appendWithoutNumbers(key []byte, text string) []byte {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			key = append(key, text[i])
		}
	}
	return key
}

func (f *folded) count(instance Message) {
	f.Count++
	if instance.Text != f.Text && len(f.Variants) < maxVariants && !slices.Contains(f.Variants, instance.Text) {
		f.Variants = append(f.Variants, instance.Text)
	}
	if instance.Step != "" {
		if f.Steps == nil {
			f.Steps = map[string]int{}
		}
		f.Steps[instance.Step]++
	}
	if instance.First.Sub(f.Last) >= pause {
		f.streakStart = instance.First
	}
	f.Last, f.Streak = instance.First, max(f.Streak, instance.First.Sub(f.streakStart))
}

// clone returns a folder that shares nothing which either will change.
func (f *folder) clone() *folder {
	copied := &folder{index: maps.Clone(f.index), perPlace: maps.Clone(f.perPlace)}
	for _, message := range f.messages {
		own := *message
		own.Variants, own.Steps = slices.Clone(own.Variants), maps.Clone(own.Steps)
		copied.messages = append(copied.messages, &own)
		if message == f.awaitsNext {
			copied.awaitsNext = &own
		}
	}
	return copied
}
