package lazy

import (
	"sync"
	"testing"
)

func TestEveryGoroutineGetsTheSameAnswer(t *testing.T) {
	var value Value[*int]
	var byKey Map[string, *int]
	answers := make([][2]*int, 8)
	var askers sync.WaitGroup
	for i := range answers {
		fresh := func() *int { return new(i) }
		askers.Go(func() { answers[i] = [2]*int{value.Get(fresh), byKey.Get("key", fresh)} })
	}
	askers.Wait()
	for _, answer := range answers {
		if answer != answers[0] {
			t.Fatalf("the answers differ: %v", answers)
		}
	}
}

func TestPanicLeavesNoAnswer(t *testing.T) {
	var value Value[int]
	func() {
		defer func() { _ = recover() }()
		value.Get(func() int { panic("half done") })
	}()
	if got := value.Get(func() int { return 7 }); got != 7 {
		t.Errorf("got %d, want 7", got)
	}
}
