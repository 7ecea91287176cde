package config

import (
	"fmt"
	"math"
)

// Bounds that no real link or session comes near.
const (
	mostClients = 32
	mostMillis  = 10_000
	mostSeconds = 24 * 60 * 60
)

// Play is the [play] table. Its keys are named like the flags of play.
type Play struct {
	// Engine, Scenario and Keep are paths as the file spells them, or "".
	Engine, Scenario, Keep             string
	Window                             string
	Clients                            int
	Seed                               uint64
	Dedicated, LateJoin                bool
	Seconds, Lag, Jitter, Loss, Budget float64
}

// DefaultPlay returns the settings of a project that has none.
func DefaultPlay() Play { return Play{Clients: 2, Seed: 1, LateJoin: true} }

// OutOfRange returns the first key whose number cannot be used, and what it must be, or two empty texts.
func (p *Play) OutOfRange() (key, expected string) {
	upTo := func(value, most float64) bool { return value >= 0 && value <= most } // It does not hold for NaN.
	milliseconds := fmt.Sprintf("a number of milliseconds from 0 to %d", mostMillis)
	switch {
	case p.Clients < 1 || p.Clients > mostClients:
		return "clients", fmt.Sprintf("a number from 1 to %d", mostClients)
	case !upTo(p.Seconds, mostSeconds):
		return "seconds", fmt.Sprintf("a number from 0 to %d", mostSeconds)
	case !upTo(p.Lag, mostMillis):
		return "lag", milliseconds
	case !upTo(p.Jitter, mostMillis):
		return "jitter", milliseconds
	case !upTo(p.Loss, 100) || p.Loss == 100:
		return "loss", "a percentage, at least 0 and below 100"
	case !upTo(p.Budget, math.MaxFloat64):
		return "budget", "a finite number of KiB a second, 0 or more"
	}
	return "", ""
}

func readPlay(table value) *Play {
	if table.data == nil {
		return nil
	}
	table.allow("engine", "clients", "dedicated", "late_join", "seconds", "seed", "lag", "jitter", "loss", "scenario", "window", "budget", "keep")
	p := DefaultPlay()
	set(&p.Engine, table.get("engine"), "a path in quotes")
	set(&p.Scenario, table.get("scenario"), "a path in quotes")
	set(&p.Keep, table.get("keep"), "a path in quotes")
	set(&p.Window, table.get("window"), `a peer's name in quotes, such as "client1"`)
	set(&p.Dedicated, table.get("dedicated"), "true or false")
	set(&p.LateJoin, table.get("late_join"), "true or false")
	p.Clients = int(min(readCount(table.get("clients"), uint64(p.Clients)), math.MaxInt32))
	p.Seed = readCount(table.get("seed"), p.Seed)
	p.Seconds, p.Budget = readNumber(table.get("seconds")), readNumber(table.get("budget"))
	p.Lag, p.Jitter, p.Loss = readNumber(table.get("lag")), readNumber(table.get("jitter")), readNumber(table.get("loss"))
	if key, expected := p.OutOfRange(); key != "" {
		table.get(key).fail("`%s` must be %s", key, expected)
	}
	return &p
}

// set leaves the target as it is if the key is absent.
func set[T any](target *T, v value, expected string) {
	if typed, ok := as[T](v, expected); ok {
		*target = typed
	}
}

func readCount(v value, otherwise uint64) uint64 {
	count, ok := as[int64](v, "a whole number")
	if count < 0 {
		v.fail("`%s` cannot be negative", v.key)
	}
	if !ok {
		return otherwise
	}
	return uint64(count)
}

func readNumber(v value) float64 {
	if whole, ok := v.data.(int64); ok {
		return float64(whole)
	}
	number, _ := as[float64](v, "a number")
	return number
}
