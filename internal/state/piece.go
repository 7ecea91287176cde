package state

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Piece is one piece of state: a member of a script, or a look of a node.
type Piece struct {
	// Member is nil for a look. Node, in the scene that makes it, and Look are set for a look only.
	Member *resolve.Var
	Node   *project.Node
	Look   api.Look

	game                       *Game
	accesses                   lazy.Value[accesses]
	straight, carried, doubted lazy.Value[Carriage]
}

type pieceKey struct {
	member *resolve.Var
	decl   *project.Decl
	look   api.Look
}

func (p *Piece) key() pieceKey {
	if p.Member != nil {
		return pieceKey{member: p.Member}
	}
	return pieceKey{decl: declOf(p.Node), look: p.Look}
}

type accesses struct {
	writers []*Change
	readers []Place
	// untraced holds what may change the piece too, on an object that the model cannot name.
	untraced []*Change
}

// Member returns the state in a script's member variable.
func (g *Game) Member(member *resolve.Var) *Piece {
	return g.pieces.Get(pieceKey{member: member}, func() *Piece { return &Piece{Member: member, game: g} })
}

// Look returns the state in one look of a node; nil for a node that no scene makes.
func (g *Game) Look(node *project.Node, look api.Look) *Piece {
	decl := declOf(node)
	if decl == nil || decl.Node() == nil {
		return nil
	}
	return g.pieces.Get(pieceKey{decl: decl, look: look}, func() *Piece { return &Piece{Node: decl.Node(), Look: look, game: g} })
}

// ChangedBy returns the pieces that a change is known to be able to be of: several, if scenes share its script.
func (g *Game) ChangedBy(change *Change) []*Piece {
	if change.Member != nil {
		return []*Piece{g.Member(change.Member)}
	}
	return g.looksOf(change.On(), change.Look)
}

// ReadBy returns the piece that a name stands for, or nil.
func (g *Game) ReadBy(read resolve.Expr) *Piece {
	name := flow.LastName(read.Syntax)
	if name == "" {
		return nil
	}
	if v := read.Func.Variable(read.Syntax); v != nil {
		if !v.Member {
			return nil
		}
		return g.Member(v)
	}
	if row := api.LookOfProperty(name); row != nil {
		if pieces := g.looksOf(flow.OwnerOfName(read), row.Look); len(pieces) > 0 {
			return pieces[0]
		}
	}
	return nil
}

func (g *Game) looksOf(on *resolve.Value, look api.Look) (pieces []*Piece) {
	for _, node := range on.Nodes {
		if piece := g.Look(node, look); piece != nil {
			pieces = lists.AppendNew(pieces, piece)
		}
	}
	return pieces
}

// Name is what messages call the piece.
func (p *Piece) Name() string {
	if p.Member != nil {
		return p.Member.Name
	}
	return p.Node.Name + ":" + string(p.Look)
}

// Writers returns the changes of the piece in source order, less a setter's own. [Game.SideOf] and package runs say who makes each.
func (p *Piece) Writers() []*Change { return p.access().writers }

// Readers returns the places that use a member's value. A look has none: the screen shows it.
func (p *Piece) Readers() []Place { return p.access().readers }

// Untraced returns the changes that may be of the piece too, since their object is not known.
func (p *Piece) Untraced() []*Change { return p.access().untraced }

func (p *Piece) access() accesses {
	return p.accesses.Get(func() accesses {
		find := p.lookAccesses
		if p.Member != nil {
			find = p.memberAccesses
		}
		found := find()
		slices.SortStableFunc(found.writers, inSourceOrder)
		return found
	})
}

func (p *Piece) memberAccesses() (found accesses) {
	g, member := p.game, p.Member
	setter := flow.SetterOf(member)
	for _, mention := range g.Taint.Mentioning(member) {
		if flow.IsTestOrEditorCode(mention.Func) {
			continue
		}
		if change := changeThrough(mention, member); change == nil {
			found.readers = append(found.readers, Place{mention.Func, mention.Syntax})
		} else if mention.Func != setter || setter.Kind != resolve.Setter {
			found.writers = append(found.writers, change)
		}
	}
	asChange := func(write *resolve.Write) *Change {
		return &Change{
			Place: Place{write.Func, write.Syntax}, Object: resolve.Expr{Func: write.Func, Syntax: write.Receiver},
			Name: member.Name, Member: member, Values: []parser.Expr{write.Value}, Replaces: write.Op == "=" && write.Key == nil,
		}
	}
	known := map[parser.Node]bool{}
	for _, change := range found.writers {
		known[change.Site] = true
	}
	// Mentions lack `set("hp", 1)`, and the writes on an object whose class is only likely.
	writes, complete := member.Writes()
	for _, write := range writes {
		if !known[write.Syntax] && write.Func != setter && !flow.IsTestOrEditorCode(write.Func) {
			known[write.Syntax], found.writers = true, append(found.writers, asChange(write))
		}
	}
	if !complete {
		for _, write := range g.Writes(member.Name) {
			if write.Receiver != nil && !known[write.Syntax] && write.On().Class == nil && write.On().Partial {
				found.untraced = append(found.untraced, asChange(write))
			}
		}
	}
	return found
}

func (p *Piece) lookAccesses() (found accesses) {
	g, class := p.game, p.game.ClassAt(p.Node)
	for _, look := range p.Look.Overlapping() {
		changes := g.changesOf(look)
		found.writers = append(found.writers, changes.byNode[declOf(p.Node)]...)
		found.untraced = append(found.untraced, lists.Filter(changes.untraced, func(change *Change) bool {
			on := change.On()
			return on.MayBe(p.Node.Class()) && (on.Class == nil || class != nil && on.Class.Related(class)) && g.mayName(change.Object, p.Node)
		})...)
	}
	return found
}

// mayName reports whether an expression of unknown value can stand for a node. Code outside a scene
// gets at the nodes inside it by a path, or by a member of the root's script.
func (g *Game) mayName(object resolve.Expr, node *project.Node) bool {
	source := flow.Source(object.Func, object.Syntax)
	endsAtIt := func(to string) bool {
		last := strings.TrimPrefix(path.Base(to), "%")
		return last == node.Name || last == ".." || node.Parent == nil
	}
	if literal, ok := source.Syntax.(*parser.GetNode); ok {
		return endsAtIt(literal.Path)
	}
	if call := flow.CallAt(source.Func, source.Syntax); call != nil && len(call.Args) > 0 {
		to, known := call.Arg(0).Text()
		return !known || endsAtIt(to)
	}
	if selector, ok := source.Syntax.(*parser.Selector); ok && g.ClassAt(node.Scene.Root()).Var(selector.Name.Name) != nil {
		return true
	}
	return node.Parent == nil || slices.Contains(netops.ScenesWith(object.Func.Class.Self().Nodes), node.Scene)
}
