package trail

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// maxIndirection bounds the flags and predicates that a test is followed through.
const maxIndirection = 3

// Cues is what the tests on the way to a goal ask for.
type Cues struct {
	// Arguments, Features and Headless are ways of starting the program.
	Arguments, Features []string
	Headless            bool
	// Inputs holds actions and keys.
	Inputs []string
	// ByControl is set if a button or a field leads to the goal.
	ByControl bool
}

func (c *Cues) read(game *model.Game, at site) {
	cueReader{c, game, map[parser.Node]bool{}}.guards(at, 0)
}

type cueReader struct {
	*Cues
	game *model.Game
	seen map[parser.Node]bool
}

// testsAround adds the branches that hold a place to its guards. In a loop over the arguments they are none, since a later turn may take them.
func (r cueReader) testsAround(at site) []*flow.Test {
	tests, enclosing := r.game.Flow.Graph(at.fn).Tests(at.node), at.fn.Enclosing(at.node)
	for _, outer := range enclosing {
		switch outer := outer.(type) {
		case *parser.If:
			if outer.Then.Contains(at.node.Range()) {
				tests = append(tests, &flow.Test{Cond: outer.Cond, Holds: true})
			}
		case *parser.Case:
			tests = append(tests, &flow.Test{Holds: true, Case: outer})
		}
	}
	return tests
}

func (r cueReader) guards(at site, depth int) {
	for _, test := range r.testsAround(at) {
		switch {
		case test.Case == nil:
			r.condition(resolve.Expr{Func: at.fn, Syntax: test.Cond}, test.Holds, depth)
		case test.Holds:
			for _, pattern := range test.Case.Patterns {
				r.constants(resolve.Expr{Func: at.fn, Syntax: pattern}, depth)
			}
		}
	}
}

// condition collects what would give a condition the wanted outcome.
func (r cueReader) condition(cond resolve.Expr, wanted bool, depth int) {
	part := func(syntax parser.Expr) resolve.Expr { return resolve.Expr{Func: cond.Func, Syntax: syntax} }
	switch syntax := cond.Syntax.(type) {
	case *parser.Unary:
		r.condition(part(syntax.X), !wanted, depth)
		return
	case *parser.Binary:
		switch syntax.Op {
		case "and", "or":
			r.condition(part(syntax.X), wanted, depth)
			r.condition(part(syntax.Y), wanted, depth)
			return
		case "!=", "not in":
			wanted = !wanted
		}
	}
	if wanted {
		r.constants(cond, depth)
	}
}

func (r cueReader) constants(cond resolve.Expr, depth int) {
	if cond.Syntax == nil || r.seen[cond.Syntax] || depth > maxIndirection {
		return
	}
	r.seen[cond.Syntax] = true
	fn := cond.Func
	parser.Walk(cond.Syntax, func(node parser.Node) bool {
		switch node := node.(type) {
		case *parser.Lambda:
			return false
		case *parser.Call:
			return r.call(fn.CallAt(node), depth)
		case *parser.String:
			r.argument(fn, node.Value)
		case *parser.Ident, *parser.Selector:
			r.name(resolve.Expr{Func: fn, Syntax: node.(parser.Expr)}, depth)
		}
		return true
	})
}

// call reports whether the call's parts are still to be read.
func (r cueReader) call(call *resolve.Call, depth int) bool {
	if call == nil {
		return true
	}
	switch text, _ := call.Arg(0).Text(); {
	case r.game.API.Call(call).Guard == api.HasFeature:
		if text != "" && !slices.Contains(engineFeatures, text) {
			add(&r.Features, text)
		}
		return false
	case namesActions(call):
		add(&r.Inputs, actionsIn(call)...)
		return false
	}
	callees, sure := call.Callees()
	if sure && len(callees) == 1 {
		for _, result := range callees[0].Returns {
			r.source(resolve.Expr{Func: callees[0], Syntax: result.Value}, result, depth)
		}
	}
	return true
}

func (r cueReader) name(name resolve.Expr, depth int) {
	if last := flow.LastName(name.Syntax); strings.HasPrefix(last, keyPrefix) {
		add(&r.Inputs, last)
	}
	variable := name.Func.Variable(name.Syntax)
	if variable == nil || variable.Syntax == nil {
		return
	}
	if text, isText := variable.Value().Text(); isText && variable.Syntax.Const {
		r.argument(name.Func, text)
		return
	}
	if typ := variable.Value().Name; typ != "bool" && typ != "" {
		return
	}
	r.source(resolve.Expr{Func: variable.Func, Syntax: variable.Syntax.Value}, nil, depth)
	writes, _ := variable.Writes()
	for _, write := range writes {
		r.source(resolve.Expr{Func: write.Func, Syntax: write.Value}, write.Syntax, depth)
	}
}

// source reads where a flag or a predicate gets a value that may be true: `is_server = "--server" in args`, or `return true` under a test.
func (r cueReader) source(value resolve.Expr, at parser.Node, depth int) {
	if value.Syntax == nil || depth >= maxIndirection {
		return
	}
	if literal, isBool := value.Syntax.(*parser.Bool); !isBool {
		r.condition(value, true, depth+1)
	} else if literal.Value && at != nil {
		r.guards(site{value.Func, at}, depth+1)
	}
}

func (r cueReader) argument(fn *resolve.Func, text string) {
	switch {
	case text == "headless" || text == "--headless":
		r.Headless = true
		add(&r.Arguments, "--headless")
	case text == "" || strings.ContainsAny(text, " \n=/") || len(ArgumentReads(r.game)) == 0:
	case strings.HasPrefix(text, "-"):
		add(&r.Arguments, text)
	case mentionsArguments(r.game, fn):
		// A parser of arguments may have taken the dashes off.
		add(&r.Arguments, text, "--"+text)
	}
}

// engineFeatures describe the build and the platform, which a launch cannot choose.
var engineFeatures = strings.Fields("editor editor_hint editor_runtime debug release template template_debug template_release standalone pc mobile web " +
	"web_android web_ios android ios linux linuxbsd macos windows movie")

// ArgumentReads returns the calls that read the command line.
func ArgumentReads(game *model.Game) []*resolve.Call {
	return engineCalls(game, "OS", "get_cmdline_args", "get_cmdline_user_args")
}

// mentionsArguments reports whether a function reads the command line, lies in a script that does, or calls one that does.
func mentionsArguments(game *model.Game, fn *resolve.Func) bool {
	return slices.ContainsFunc(ArgumentReads(game), func(read *resolve.Call) bool {
		return read.Func.Class == fn.Class || slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
			return call.Receiver != nil && call.Name == read.Func.Name
		})
	})
}

func add(list *[]string, items ...string) {
	for _, item := range items {
		*list = lists.AppendNew(*list, item)
	}
}
