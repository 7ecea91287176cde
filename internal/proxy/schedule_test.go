package proxy

import (
	"bytes"
	"io"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const ms = time.Millisecond

func fates(way *direction, count int) (delays []time.Duration, lost int) {
	for range count {
		delay, isLost := way.send(1)
		if delays = append(delays, delay); isLost {
			lost++
		}
	}
	return delays, lost
}

func TestDelayAndLoss(t *testing.T) {
	for _, c := range []struct{ jitter, least, most time.Duration }{{0, 50 * ms, 50 * ms}, {40 * ms, 30 * ms, 70 * ms}, {900 * ms, 0, 100 * ms}} {
		delays, lost := fates(newDirection(Link{Lag: 100 * ms, Jitter: c.jitter, Loss: 0.1}, 1), 20000)
		var sum time.Duration
		for _, delay := range delays {
			sum += delay
		}
		mean, least, most := sum/20000, slices.Min(delays), slices.Max(delays)
		if mean.Round(2*ms) != 50*ms || least.Round(ms) != c.least || most.Round(ms) != c.most || math.Abs(float64(lost-2000)) > 150 {
			t.Errorf("jitter %v: from %v to %v, mean %v, %d lost", c.jitter, least, most, mean, lost)
		}
	}
}

func TestSeedAndDirectionDecide(t *testing.T) {
	delays := func(seed, stream uint64, loss float64) []time.Duration {
		got, _ := fates(newDirection(Link{Lag: 100 * ms, Jitter: 50 * ms, Loss: loss, Seed: seed}, stream), 20)
		return got
	}
	if first := delays(1, 1, 0); !slices.Equal(first, delays(1, 1, 0.5)) || slices.Equal(first, delays(2, 1, 0)) || slices.Equal(first, delays(1, 2, 0)) {
		t.Error("delays should follow from the seed and the direction alone")
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

func TestDatagramsArriveWhenDue(t *testing.T) {
	for _, link := range []Link{{}, {Lag: 100 * ms}, {Lag: 100 * ms, Jitter: 80 * ms, Loss: 0.2}} {
		synctest.Test(t, func(t *testing.T) {
			q, twin := newQueue(newDirection(link, 1)), newDirection(link, 1)
			go q.run(t.Context())
			var got, want [200]time.Time
			var order []byte
			for i := range byte(len(want)) {
				if delay, lost := twin.send(1); !lost {
					want[i] = time.Now().Add(delay)
				}
				q.add([]byte{i}, func(data []byte) (int, error) {
					got[data[0]], order = time.Now(), append(order, data[0])
					return 1, nil
				})
				time.Sleep(time.Duration(i%2) * ms)
			}
			time.Sleep(time.Second)
			synctest.Wait()
			if got != want || slices.IsSorted(order) != (link.Jitter == 0) || q.delivered.Load() != int64(len(order)) {
				t.Errorf("%+v: order %v, on time %v", link, order, got == want)
			}
		})
	}
}

func TestAFullQueueDrops(t *testing.T) {
	for size, want := range map[int]int64{1: queuedDatagrams, 1 << 10: queuedBytes} {
		synctest.Test(t, func(t *testing.T) {
			q := newQueue(newDirection(Link{Lag: ms}, 1))
			go q.run(t.Context())
			for range 2 {
				for range queuedDatagrams + 1 {
					q.add(make([]byte, size), io.Discard.Write)
				}
				time.Sleep(ms)
			}
			if got := q.delivered.Load(); got != 2*want {
				t.Errorf("delivered %d, want %d", got, 2*want)
			}
		})
	}
}

func TestAStreamKeepsItsOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, begun := newStream(newDirection(Link{Lag: 100 * ms, Jitter: 80 * ms, Loss: 1}, 1)), time.Now()
		from, sender := io.Pipe()
		go s.read(t.Context(), from)
		go func() {
			for i := range byte(200) {
				_, _ = sender.Write([]byte{i})
				time.Sleep(ms)
			}
			sender.Close()
		}()
		var got []byte
		s.write(t.Context(), writerFunc(func(data []byte) (int, error) {
			for _, i := range data {
				if delay := time.Since(begun) - time.Duration(i)*ms; delay < 10*ms || delay > 90*ms {
					t.Errorf("byte %d took %v", i, delay)
				}
			}
			got = append(got, data...)
			return len(data), nil
		}))
		if len(got) != 200 || !slices.IsSorted(got) {
			t.Errorf("got %v", got)
		}
	})
}

func TestAFullStreamStopsReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStream(newDirection(Link{}, 1))
		go s.read(t.Context(), bytes.NewReader(make([]byte, (queuedChunks+5)*chunkSize)))
		synctest.Wait()
		if got := s.sent.Load(); got != (queuedChunks+1)*chunkSize {
			t.Errorf("read %d bytes", got)
		}
	})
}
