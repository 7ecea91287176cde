package netmap

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/spelling"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/usage"
)

func (b *builder) requests(g *model.Game) []Request {
	requests, indexes := []Request{}, map[*resolve.Func]int{}
	for _, u := range b.units[g] {
		for _, script := range u.scripts {
			if g.Wire.OnlyOnClients(script.class) || g.Usage.OfFile(script.class.Script.Res) != usage.Used {
				continue
			}
			table, owner := g.Ops.Table(script.class), b.authority(g, script.node).Owner
			for _, name := range table.Names {
				rpc := table.ByName[name]
				if !b.accepts(g, rpc, owner) {
					continue
				}
				if _, seen := indexes[rpc.Func]; !seen {
					indexes[rpc.Func], requests = len(requests), append(requests, b.request(g, rpc, u, owner))
				}
				request := &requests[indexes[rpc.Func]]
				request.Nodes = lists.AppendNew(request.Nodes, RequestNode{u.ID, u.pathOf(script.node)})
			}
		}
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return cmp.Or(cmp.Compare(a.Unit, b.Unit), compareNamed(a.Named, b.Named)) })
	return requests
}

// accepts reports whether a client's call of an RPC runs anything on the server, at a node with some owner.
func (b *builder) accepts(g *model.Game, rpc *netops.RPC, owner string) bool {
	actors := g.Runs.Actors(rpc.Func)
	switch {
	case rpc.Func.Flaw().Kind != 0, flow.IsTestOrEditorCode(rpc.Func), len(g.Wire.StandsFor(rpc)) > 0:
		return false
	case actors != 0 && actors&role.Server == 0 && !g.Taint.ActsOnServer(rpc.Func):
		return false
	case !rpc.Certain || rpc.AnyPeer || owner == "player":
		return true
	}
	// Where the owner is unknown, only a send shows that it can be a client.
	return owner == Unknown && slices.ContainsFunc(b.callers[rpc.Func], func(c Caller) bool { return c.To == "server" || c.From == "client" })
}

func (b *builder) request(g *model.Game, rpc *netops.RPC, u *unit, owner string) Request {
	fn := rpc.Func
	request := Request{
		Named: Named{rpc.Name, b.place(fn.At())}, Unit: u.ID, Parameters: []string{}, Sender: Unknown, Verdict: Unknown, Mode: modeOf(rpc),
		Callers: sortedCallers(slices.Concat(b.callers[fn], b.possibleCallers[fn])), Effects: b.effects(g, fn),
	}
	for i := range fn.Params {
		request.Parameters = append(request.Parameters, describeParam(fn, i))
	}
	switch {
	case !rpc.Certain:
	case rpc.AnyPeer:
		judged := g.Taint.JudgeSender(fn)
		request.Verdict, request.Sender = verdicts[judged.Verdict], coarseVerdict(judged)
		if judged.At.File != nil {
			request.VerdictAt = new(b.place(judged.At))
		}
	case owner == "player":
		request.Verdict, request.Sender = OwnerOnly, OwnerOnly
	default:
		request.Verdict = OwnerOnly
	}
	byClient := slices.ContainsFunc(request.Callers, func(c Caller) bool { return c.From != "server" || c.To == "server" })
	request.ForClients = request.Verdict != ServerOnly && (byClient || len(request.Callers) == 0)
	return request
}

var verdicts = [...]string{
	taint.Undecided: Unknown, taint.Unchecked: NotChecked, taint.Inert: ChangesNothing,
	taint.ForSender: ForSender, taint.Checked: Checked, taint.ServerAlone: ServerOnly,
}

// coarseVerdict gives [Request.Sender], where "checked" is for any comparison of the id.
func coarseVerdict(judged taint.Judgement) string {
	switch {
	case judged.Verdict == taint.Unchecked || judged.Verdict == taint.Inert:
		return NotChecked
	case judged.Compares:
		return Checked
	}
	return Unknown
}

func (b *builder) effects(g *model.Game, rpc *resolve.Func) []Effect {
	effects, seen := []Effect{}, map[[2]string]bool{}
	for _, fn := range g.Taint.Handling(rpc) {
		add := func(does, name string, at project.Location) {
			if name = spelling.Of(fn).Code(name); !seen[[2]string{does, name}] {
				seen[[2]string{does, name}], effects = true, append(effects, Effect{does, Named{name, b.place(at)}})
			}
		}
		for _, change := range g.Taint.OwnChanges(fn) {
			if g.Taint.OnServer(fn, change.Site) {
				does, name := describeChange(change)
				add(does, name, change.At())
			}
		}
		for _, change := range g.State.LooksChangedIn(fn, func(at state.Place) bool { return g.Taint.OnServer(fn, at.Site) }) {
			if !change.Look.Places() {
				add("changes", string(change.Look), change.At())
			}
		}
		for _, call := range lists.Filter(fn.Calls, func(call *resolve.Call) bool { return g.Taint.OnServer(fn, call.Syntax) }) {
			if send := g.Ops.SendAt(call); send != nil {
				add("sends", cmp.Or(send.Method, Unknown), send.At())
			} else if g.API.Does(call, api.ChangesScene, api.ReloadsScene) {
				add("changes the scene", "", call.At())
			}
		}
	}
	return effects
}

func describeChange(change *taint.Change) (does, name string) {
	switch {
	case change.Kind == taint.Spawns:
		return "spawns a node", ""
	case change.Kind == taint.Frees:
		return "frees a node", ""
	case change.Kind == taint.ChangesAuthority:
		return "hands a node over", ""
	case change.Write == nil && api.Moves(change.Name):
		return "moves a node", ""
	}
	return "changes", change.Name
}

// describeParam gives a parameter of C# as it is written.
func describeParam(fn *resolve.Func, index int) string {
	if fn.Class.IsCSharp() {
		return strings.Join(strings.Fields(fn.Text(fn.Syntax.Params[index])), " ")
	}
	param := fn.Params[index]
	if typ := netops.ParamType(param); typ.Name != "" {
		return param.Name + ": " + typ.String()
	}
	return param.Name
}
