package proxy

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// Link is the network to imitate.
type Link struct {
	Lag time.Duration // The round trip, half of it each way.
	// Jitter is the most that a round trip varies by either way, with a mean of zero. No more than Lag takes effect,
	// since nothing arrives before it is sent. It may reorder UDP, and never TCP.
	Jitter time.Duration
	Loss   float64 // The chance from 0 to 1 that a datagram is lost, each way. TCP loses nothing.
	Seed   uint64
	// Setup holds back the start of each connection, as looking up a name does.
	Setup time.Duration
}

func (l Link) check() error {
	if l.Lag < 0 || l.Jitter < 0 {
		return fmt.Errorf("lag and jitter cannot be negative, but are %v and %v", l.Lag, l.Jitter)
	}
	if l.Loss >= 0 && l.Loss <= 1 {
		return nil
	}
	return fmt.Errorf("loss must be from 0 to 1, not %v", l.Loss)
}

// direction decides what becomes of the packets that go one way, and counts their bytes.
type direction struct {
	sent, delivered atomic.Int64
	mutex           sync.Mutex
	link            Link
	random          *rand.Rand
}

func newDirection(link Link, stream uint64) *direction {
	return &direction{link: link, random: rand.New(rand.NewPCG(link.Seed, stream))}
}

// send counts a packet and decides its fate. It always draws twice, so the nth packet's delay does not depend on the loss.
func (d *direction) send(size int) (delay time.Duration, lost bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.sent.Add(int64(size))
	spread := float64(min(d.link.Jitter, d.link.Lag))
	return d.link.Lag/2 + time.Duration(spread*(d.random.Float64()-0.5)), d.random.Float64() < d.link.Loss
}

func (d *direction) setLoss(loss float64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.link.Loss = loss
}
