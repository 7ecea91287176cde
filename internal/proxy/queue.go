package proxy

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"sync"
	"time"
)

// A full queue drops datagrams, as a router's does.
const (
	queuedBytes     = 16 << 20
	queuedDatagrams = 1 << 15
)

type datagram struct {
	data  []byte
	due   time.Time
	write func([]byte) (int, error)
}

// queue holds the datagrams that are on their way in one direction.
type queue struct {
	*direction
	newFirst chan struct{}
	guard    sync.Mutex
	waiting  []datagram // By when they are due, and then by arrival.
	size     int
}

func newQueue(way *direction) *queue {
	return &queue{direction: way, newFirst: make(chan struct{}, 1)}
}

// add has data written when it is due, unless it is lost. The caller may reuse data.
func (q *queue) add(data []byte, write func([]byte) (int, error)) {
	delay, lost := q.send(len(data))
	switch {
	case lost:
	case delay == 0:
		q.deliver(datagram{data: data, write: write})
	default:
		q.insert(datagram{bytes.Clone(data), time.Now().Add(delay), write})
	}
}

func (q *queue) insert(d datagram) {
	q.guard.Lock()
	defer q.guard.Unlock()
	if len(q.waiting) == queuedDatagrams || q.size+len(d.data) > queuedBytes {
		return
	}
	place := sort.Search(len(q.waiting), func(i int) bool { return q.waiting[i].due.After(d.due) })
	q.waiting = slices.Insert(q.waiting, place, d)
	q.size += len(d.data)
	if place == 0 {
		select {
		case q.newFirst <- struct{}{}:
		default:
		}
	}
}

// run delivers the datagrams as they fall due.
func (q *queue) run(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.newFirst:
		case <-timer.C:
		}
		for d, ok := q.takeDue(timer); ok; d, ok = q.takeDue(timer) {
			q.deliver(d)
		}
	}
}

// takeDue removes the first datagram if it is due, and otherwise sets the timer for it.
func (q *queue) takeDue(timer *time.Timer) (datagram, bool) {
	q.guard.Lock()
	defer q.guard.Unlock()
	if len(q.waiting) == 0 {
		return datagram{}, false
	}
	first := q.waiting[0]
	if wait := time.Until(first.due); wait > 0 {
		timer.Reset(wait)
		return datagram{}, false
	}
	q.waiting[0] = datagram{}
	q.waiting = q.waiting[1:]
	q.size -= len(first.data)
	return first, true
}

func (q *queue) deliver(d datagram) {
	if n, err := d.write(d.data); err == nil {
		q.delivered.Add(int64(n))
	}
}
