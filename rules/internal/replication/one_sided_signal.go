package replication

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/state"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func oneSidedSignal() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "one-sided-signal", Topic: rule.TopicState, Severity: finding.Warning,
		Summary: "A replicated value's signal is emitted on one peer, while all of them listen",
		Harm: "A signal stays on the peer that emits it. The synchronizer brings the new value to the others, but their handlers never run, so " +
			"their bars and labels keep the first value. Emit the signal in the variable's setter, which also runs when the value arrives.",
		Quiet: "The setter or an RPC emits the signal too; only the side that emits it connects the handler; the handler changes nothing that is seen, " +
			"or only the owner's HUD; the other peers update the same thing in another way.",
		Example: rule.Example{
			Shared: playerGame,
			Bad: rule.PlayerScript + `
signal health_changed

var health := 100

func _ready() -> void:
	health_changed.connect(show_health)

func show_health() -> void:
	$Bar.value = health

func hurt() -> void:
	if multiplayer.is_server():
		health -= 10
		health_changed.emit()
`,
			Good: rule.PlayerScript + `
signal health_changed

var health := 100:
	set(value):
		health = value
		health_changed.emit()

func _ready() -> void:
	health_changed.connect(show_health)

func show_health() -> void:
	$Bar.value = health

func hurt() -> void:
	if multiplayer.is_server():
		health -= 10
`,
		},
	}, checkOneSidedSignal, model.Ops, model.Tree, model.Pairing, model.Runs, model.State)
}

// unheard is a signal that tells of a replicated member on one side only.
type unheard struct {
	emission   *flow.Emission
	member     *state.Piece
	side       state.Side
	connection *flow.Connection
	// stale holds the changes of its handlers that the other peers miss.
	stale []*state.Change
}

func checkOneSidedSignal(p *pass) {
	if !p.runsOnBothEnds() {
		return
	}
	for _, signal := range (&view{pass: p}).unheardSignals() {
		runner, others := who(signal.side)
		change, name := signal.stale[0], signal.member.Member.Name
		p.Report(signal.emission.Call.At(), "only %s emits `%s`, so %s get the new `%s` and never update `%s`",
			runner, signal.emission.Name, others, name, p.State.ChangedBy(change)[0].Node.Name).
			Related(signal.connection.At, "they connect to it here").Related(change.At(), "this never runs for them").
			Because(signal.member.Listing().Evidence).
			Help("emit `%s` in a setter of `%s`, which also runs when the value arrives", signal.emission.Name, name)
	}
}

// signalledChanges returns the places of the changes that this rule explains.
func (v *view) signalledChanges() map[parser.Node]bool {
	sites := map[parser.Node]bool{}
	for _, signal := range v.unheardSignals() {
		for _, change := range signal.stale {
			sites[change.Site] = true
		}
	}
	return sites
}

func (v *view) unheardSignals() (signals []unheard) {
	seen := map[*flow.Hub]bool{}
	for _, about := range []func(*state.Piece) []*flow.Emission{emissionsPassing, v.emissionsBeside} {
		for _, piece := range lists.Filter(v.State.Synchronized(), func(piece *state.Piece) bool { return piece.Member != nil }) {
			for _, emission := range about(piece) {
				signal, hub := unheard{emission: emission, member: piece, side: v.State.SideAfterStart(placeOf(emission.Call))}, v.Flow.Hub(emission.Signal)
				if seen[hub] || !isOneSided(signal.side) {
					continue
				}
				if seen[hub] = true; v.emittedOnlyBy(hub, signal.side) && v.findStale(&signal, hub) {
					signals = append(signals, signal)
				}
			}
		}
	}
	return signals
}

func (v *view) emittedOnlyBy(hub *flow.Hub, side state.Side) bool {
	return !slices.ContainsFunc(hub.Emissions(), func(emission *flow.Emission) bool {
		other := v.State.SideAfterStart(placeOf(emission.Call))
		return other != side && other != state.Nobody
	})
}

func placeOf(call *resolve.Call) state.Place { return state.Place{Func: call.Func, Site: call.Syntax} }

// emissionsPassing returns the emissions that pass a member's value on.
func emissionsPassing(piece *state.Piece) (emissions []*flow.Emission) {
	for _, read := range piece.Readers() {
		for _, outer := range read.Func.Enclosing(read.Site) {
			if call := flow.CallAt(read.Func, outer); call != nil && flow.EmissionAt(call) != nil {
				emissions = append(emissions, flow.EmissionAt(call))
			}
		}
	}
	return emissions
}

// emissionsBeside returns the emissions that come with a change of a member.
func (v *view) emissionsBeside(piece *state.Piece) (emissions []*flow.Emission) {
	for _, change := range piece.Writers() {
		graph := v.Flow.Graph(change.Func)
		for _, call := range change.Func.Calls {
			if emission := flow.EmissionAt(call); emission != nil && graph.Guard(call.Syntax) == graph.Guard(change.Site) {
				emissions = append(emissions, emission)
			}
		}
	}
	return emissions
}

// findStale fills in a connection that other peers make, and what they miss by it. It reports whether there is one.
func (v *view) findStale(signal *unheard, hub *flow.Hub) bool {
	for _, connection := range hub.Connections() {
		if call := connection.Call; call != nil && slices.Contains([]state.Side{signal.side, state.ServerOnly, state.Nobody}, v.State.SideOf(placeOf(call))) {
			continue
		}
		for _, fn := range v.Flow.Below(flow.Unsure, connection.Handlers...) {
			changes := v.State.LooksChangedIn(fn, func(place state.Place) bool {
				return v.Runs.Passing(fn, place.Site)&role.Client&role.Others != 0
			})
			stale := lists.Filter(changes, func(change *state.Change) bool { return v.staysStale(change, signal) })
			if len(stale) > 0 && signal.connection == nil {
				signal.connection = connection
			}
			signal.stale = append(signal.stale, stale...)
		}
	}
	return signal.connection != nil
}

func (v *view) staysStale(change *state.Change, signal *unheard) bool {
	return v.everyPiece(change, func(piece *state.Piece) bool {
		return v.othersWouldSee(miss{change, piece, signal.side, signal.member.Member}) && v.missed(change, piece, signal.side) &&
			(signal.side == state.ServerOnly || !v.isPrivate(piece.Node))
	}) != nil
}
