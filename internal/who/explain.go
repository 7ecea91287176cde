package who

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/spelling"
	"gdnetlint/parser"
)

// A Chain is one way to a place, from what sets it off. The user's own text in its steps stands between backticks.
type Chain []flow.Evidence

// maxChains keeps an answer readable.
const maxChains = 3

var meanings = map[Group]string{
	Everyone:     "everyone",
	Players:      "every player, but not a dedicated server",
	Server:       "the server",
	Owner:        "the node's owner",
	Clients:      "clients",
	NonOwners:    "peers that do not own the node",
	ActingPlayer: "the peer of the player who acts",
	OtherPeers:   "every peer but the sender",
	Addressee:    "the peer that it is sent to",
}

func (p Peers) inWords() string {
	words := make([]string, len(p))
	for i, group := range p {
		words[i] = meanings[group]
	}
	return strings.Join(words, ", and on ")
}

// Summary is the answer as a sentence.
func (a Answer) Summary() string {
	subject := spelling.Of(a.Func).Text(a.Func.Describe())
	if !a.whole {
		subject = "this line of " + subject
	}
	switch {
	case a.Unrun:
		return "Nothing in sight runs " + subject + "."
	case !a.Known():
		return "It is not known who runs " + subject + "."
	}
	subject = strings.ToUpper(subject[:1]) + subject[1:]
	switch {
	case len(a.Entering) > 0:
		return fmt.Sprintf("%s is called on %s. It does its work only on %s.", subject, a.Entering.inWords(), a.Peers.inWords())
	case a.whole && a.site != nil:
		return fmt.Sprintf("%s does its work only on %s.", subject, a.Peers.inWords())
	}
	return fmt.Sprintf("%s runs on %s.", subject, a.Peers.inWords())
}

// worded returns a copy of a step, which may be nil, in the language of its place.
func (g *Game) worded(step *flow.Evidence) *flow.Evidence {
	if step == nil {
		return nil
	}
	worded := *step
	worded.Says = spelling.At(g.model.Program, step.At).Text(step.Says)
	return &worded
}

// Chains returns the ways that lead to a known answer: as few as show all of its peers.
func (a Answer) Chains() []Chain {
	if !a.Known() {
		return nil
	}
	g, fn := a.game, a.Func
	var chains []Chain
	var shown crowd
	narrow := func(edge *flow.Edge) crowd {
		if a.site == nil {
			return g.solver().along(edge)
		}
		return g.guarded(g.solver().along(edge), fn, a.site)
	}
	for _, edge := range g.bestFirst(flow.Vertex{Func: fn}, narrow) {
		more := shown.join(narrow(edge))
		if more == shown {
			continue
		}
		chain := g.chainTo(edge, map[flow.Vertex]bool{edge.To: true})
		chain = append(chain, g.guardsOf(fn, a.site)...)
		for i := range chain {
			chain[i] = *g.worded(&chain[i])
		}
		shown, chains = more, append(chains, chain)
		if len(chains) == maxChains || slices.Equal(shown.groups(g.settingOf(fn.Class)), a.Peers) {
			break
		}
	}
	return chains
}

// bestFirst returns the edges into a vertex that somebody takes, those first that are known to bring the most.
func (g *Game) bestFirst(vertex flow.Vertex, taking func(*flow.Edge) crowd) []*flow.Edge {
	var edges []*flow.Edge
	weights := map[*flow.Edge]int{}
	for _, edge := range g.model.CallGraph.Edges(vertex) {
		if c := taking(edge); c.all() != 0 {
			edges, weights[edge] = append(edges, edge), bits.OnesCount8(uint8(c.each))+bits.OnesCount8(uint8(c.known()))
		}
	}
	slices.SortStableFunc(edges, func(a, b *flow.Edge) int { return cmp.Compare(weights[b], weights[a]) })
	return edges
}

// chainTo follows an edge back to what sets it off, and returns the steps from there on.
func (g *Game) chainTo(edge *flow.Edge, seen map[flow.Vertex]bool) (chain Chain) {
	for edge != nil {
		chain = append(chain, g.stepOf(edge))
		before := edge.Source()
		if edge.From != nil && (edge.FromCode() || g.narrows(edge)) {
			guards := g.guardsOf(edge.From, edge.Site)
			slices.Reverse(guards)
			chain = append(chain, guards...)
			if before == (flow.Vertex{}) {
				before.Func = edge.From
			}
		}
		if before == (flow.Vertex{}) {
			break
		}
		seen[before] = true
		edges := slices.DeleteFunc(g.bestFirst(before, g.solver().along), func(next *flow.Edge) bool { return seen[next.Source()] })
		if edge = nil; len(edges) > 0 {
			edge = edges[0]
		}
	}
	slices.Reverse(chain)
	return chain
}

// narrows reports whether only some peers make a connection, so that how they come to is part of the answer.
func (g *Game) narrows(edge *flow.Edge) bool {
	return !g.settingOf(edge.From.Class).spans(g.solver().standing(edge).all())
}

// guardsOf returns what turns peers away between a function's entry and a place in it, in order.
func (g *Game) guardsOf(fn *resolve.Func, site parser.Node) (guards Chain) {
	if site == nil {
		return nil
	}
	tests := g.sieveAt(fn, site)
	for _, test := range slices.Backward(g.model.Flow.Graph(fn).Tests(site)) {
		if test == tests.owner || test == tests.player || g.model.Runs.TestsRole(fn, test) && !g.model.Runs.TestsConnection(fn, test.Cond) {
			guards = append(guards, flow.Evidence{At: fn.Locate(test.Cond), Says: "it goes on only where " + describeTest(fn, test)})
		}
	}
	if len(guards) > 0 {
		return guards
	}
	for _, call := range fn.Calls {
		if side := g.model.Ops.SideAfter(call); side&role.Client == 0 && g.model.Runs.Passing(fn, site)&role.Client == 0 {
			return Chain{{At: call.At(), Says: "this starts a server"}}
		} else if side&role.Server == 0 && g.model.Runs.Passing(fn, site)&role.Server == 0 {
			return Chain{{At: call.At(), Says: "this starts a client"}}
		}
	}
	return nil
}

func describeTest(fn *resolve.Func, test *flow.Test) string {
	if test.Case != nil {
		return quote(fn.Text(test.Cond)) + " leads to this case"
	}
	return fmt.Sprintf("%s is %t", quote(fn.Text(test.Cond)), test.Holds)
}

// maxQuoted is how many characters of the user's text a step shows.
const maxQuoted = 80

// quote puts the user's text on one line, between backticks.
func quote(text string) string {
	letters := []rune(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " "))
	if len(letters) > maxQuoted {
		letters = append(letters[:maxQuoted], '…')
	}
	return "`" + string(letters) + "`"
}

// stepOf says what an edge shows.
func (g *Game) stepOf(edge *flow.Edge) flow.Evidence {
	step, fn := *runs.Witness(edge), edge.To.Func
	switch {
	case edge.Kind == flow.Callback && g.model.API.AddonCallback(fn).Addon != nil:
		row := g.model.API.AddonCallback(fn)
		step.Says = row.Addon.Name + " calls " + fn.Describe() + " " + audiences[row.On]
	case edge.Kind == flow.Fired && edge.Connection.Row.On != api.Everyone:
		step.Says = quote(edge.Connection.Name) + " is connected here; it is emitted " + audiences[edge.Connection.Row.On]
	case edge.Kind == flow.Callback && edge.Trigger == api.Input:
		step.Says = "Godot calls " + fn.Describe() + " where a player gives input"
	case edge.Kind == flow.Callback && g.solver().along(edge).all() != g.everybodyAt(fn.Class):
		step.Says = "Godot calls " + fn.Describe() + " where this node exists and has not turned it off"
	case edge.Kind == flow.Uncalled:
		step.Says = "nothing is seen to call " + fn.Describe() + ", but code that is not followed may"
	case edge.Kind == flow.Sent:
		step.Says = g.describeSend(g.model.Ops.SendOn(edge), fn)
	case edge.Kind == flow.Received && edge.Trigger == api.RPC:
		step.Says = fn.Describe() + " is an RPC, which other peers call"
	case edge.Kind == flow.Received:
		step.Says = "a synchronizer sets this on the peers that do not own it"
	case edge.Connection != nil:
		step.Says = quote(edge.Connection.Name) + " is connected here" + whereEmitted[edge.Trigger]
	case fn == nil:
		step.Says = quote(edge.To.Hub.Name) + " is emitted here"
	case edge.Kind == flow.Assigned:
		step.Says = fn.Describe() + " is given to Godot to call"
	}
	return step
}

var audiences = [...]string{
	api.Everyone:       "on every peer that has this node",
	api.ServerAlone:    "only on the server",
	api.AuthorityAlone: "only on the node's authority",
	api.Simulators:     "on the node's authority, and on each peer that has its input or predicts it",
}

var whereEmitted = map[api.Trigger]string{
	api.Control:      "; it is emitted for the player who uses the control",
	api.Connected:    "; only clients emit it",
	api.Failed:       "; only clients emit it",
	api.Disconnected: "; only clients emit it",
}

func (g *Game) everybodyAt(class *resolve.Class) role.Set {
	if g.serverOwned(class) {
		return g.kinds(class) & role.AtServerNode
	}
	return g.kinds(class)
}

func (g *Game) describeSend(send *netops.Send, fn *resolve.Func) string {
	to := "to a peer that is chosen at run time"
	switch id, known := send.PeerID(); {
	case known && id == 1:
		to = "to the server"
	case known && id == 0:
		to = "to every other peer"
		if rpc := g.model.Ops.RPCOf(fn); rpc != nil && rpc.CallLocal {
			to += ", and `call_local` runs it here too"
		}
	case g.toOwner(send, fn):
		to = "to the node's owner"
	case g.model.Ops.ToSender(send):
		to = "to the sender itself"
	}
	return fn.Describe() + " is sent " + to
}
