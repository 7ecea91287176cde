package netops

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Send is a place that sends an RPC, in one normal form for every way of writing it.
type Send struct {
	Func *resolve.Func
	// Syntax is the site in Func, for questions about its context.
	Syntax parser.Expr
	// Call is nil when the send is handed on, as to a signal.
	Call *resolve.Call
	// On is the node whose method is called.
	On *resolve.Value
	// Method is "" when it is unknown. MethodAt is where it is named.
	Method   string
	MethodAt project.Location
	// Targeted is set when the send takes a peer's id. Peer is nil if it does not, or if the id is not written here.
	Targeted bool
	Peer     parser.Expr
	Args     []resolve.Expr
	// Counted is set when Args is all of the arguments that the method gets.
	Counted bool
	// Later is set when the send does not happen before the statement ends.
	Later bool
	// Doubtful is set when this may be another library's call of the same name.
	Doubtful bool
	// Spelling is only for fixes, and for the rules about one language's syntax.
	Spelling SendSpelling

	at project.Location
}

// At returns the send's place.
func (s *Send) At() project.Location { return s.at }

// To returns the peer id that the send is given. Its Syntax is nil if Peer is.
func (s *Send) To() resolve.Expr { return resolve.Expr{Func: s.Func, Syntax: s.Peer} }

// Label names the RPC for a message.
func (s *Send) Label() string {
	if s.Method == "" {
		return "this RPC"
	}
	return "`" + s.Method + "`"
}

// PeerID returns the constant peer id that the send goes to. A broadcast has the id 0.
func (s *Send) PeerID() (id int64, known bool) {
	if !s.Targeted {
		return 0, true
	}
	return s.To().Value().Int()
}

// ToOnePeer reports whether the send goes to a single peer. It leaves out a loop over the peers that are there already.
func (s *Send) ToOnePeer() bool {
	variable := s.Func.Variable(s.Peer)
	id, known := s.PeerID()
	return s.Targeted && (!known || id > 0) && (variable == nil || variable.Loop == nil)
}

// OffTree reports whether a send's object is certainly no Node. A script that extends Object can still be put on one.
func (s *Send) OffTree() bool {
	class := s.On.Class
	return class != nil && class.Native != "" && !class.Instance().Is("Node") &&
		!slices.ContainsFunc(class.Family(), func(c *resolve.Class) bool { return len(c.Nodes()) > 0 })
}

// ToServer reports whether the send goes to the server alone, by a constant id.
func (s *Send) ToServer() bool {
	id, _ := s.PeerID()
	return id == 1
}

// ToSender reports whether a send goes to the id of whoever makes it.
func (g *Game) ToSender(send *Send) bool { return send.Peer != nil && g.IsOwnID(send.To()) }

// Sends returns every place that sends an RPC, in source order.
func (g *Game) Sends() []*Send { return g.sends.Get(g.readSends) }

type sendIndex struct {
	byMethod map[string][]*Send
	bySyntax map[parser.Node]*Send
}

func (g *Game) indexedSends() sendIndex {
	return g.sendIndex.Get(func() sendIndex {
		index := sendIndex{map[string][]*Send{}, map[parser.Node]*Send{}}
		for _, send := range g.Sends() {
			index.byMethod[send.Method] = append(index.byMethod[send.Method], send)
			index.bySyntax[send.Syntax] = send
		}
		return index
	})
}

// SendAt returns the send that a call, which may be nil, is; or nil.
func (g *Game) SendAt(call *resolve.Call) *Send {
	if call == nil || !namesSend(call.Name) {
		return nil
	}
	return g.indexedSends().bySyntax[call.Syntax]
}

// SendsNamed returns the sends of a method of that name, on any object.
func (g *Game) SendsNamed(method string) []*Send { return g.indexedSends().byMethod[method] }

// SendsAnyMethod reports whether some send's method is chosen at run time.
func (g *Game) SendsAnyMethod() bool { return len(g.SendsNamed("")) > 0 }

// SendsOf returns the sends that name a method and can be made on an object of a class.
func (g *Game) SendsOf(class *resolve.Class, method string) []*Send {
	return g.sendsByClass.Get(method, func() *resolve.ByClass[*Send] {
		return resolve.NewByClass(g.indexedSends().byMethod[method], func(send *Send) ([]*resolve.Class, bool) {
			return send.On.Classes, send.On.Partial && send.On.Class == nil
		})
	}).Related(class)
}

// Declarations returns the sender's own declarations of the RPC, which decide call_local, transfer mode and channel.
// They are not sure when the receiver is unknown, so that they only share the name.
func (g *Game) Declarations(send *Send) (rpcs []*RPC, sure bool) {
	funcs, sure := g.MethodsOn(send.On, send.Method)
	for _, fn := range funcs {
		if rpc := g.Table(fn.Class).ByName[fn.Name]; rpc != nil {
			rpcs = lists.AppendNew(rpcs, rpc.For(send))
		}
	}
	return rpcs, sure
}
