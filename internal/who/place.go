package who

import (
	"slices"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// File returns a game's script file at a path, or nil.
func File(game *model.Game, path string) *project.File {
	if file := game.CSharpFile(path); file != nil {
		return file.File
	}
	if script := game.Script(game.Res(path)); script != nil && script.File.Path == path {
		return script.File
	}
	return nil
}

// Funcs returns the methods, accessors and lambdas in a file.
func (g *Game) Funcs(file *project.File) []*resolve.Func {
	var funcs []*resolve.Func
	scripts := g.model.ScriptsIn(file.Path)
	for _, fn := range g.model.Funcs {
		if slices.Contains(scripts, fn.Class.Script) && fn.Kind != resolve.Initializer && fn.Kind != resolve.OnReady && Extent(fn).File == file {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// Extent returns a function's text, with its annotations.
func Extent(fn *resolve.Func) project.Location {
	extent := fn.Locate(fn.Syntax)
	for _, annotation := range fn.Syntax.Annotations {
		extent.Start = min(extent.Start, fn.Locate(annotation).Start)
	}
	return extent
}

// Header returns a function's text from its name to its colon or, in C#, to the end of its parameters.
func Header(fn *resolve.Func) project.Location {
	header, closer := fn.At(), byte(':')
	end := header.End
	if params := fn.Syntax.Params; len(params) > 0 {
		end = max(end, fn.Locate(params[len(params)-1]).End)
	}
	limit := Extent(fn).End
	if fn.Class.IsCSharp() {
		closer, limit = ')', min(limit, fn.Locate(fn.Syntax.Body).Start)
	} else if result := fn.Syntax.Result; result != nil {
		end = result.End
	}
	header.End = end + strings.IndexByte(header.File.Text[end:max(end, limit)], closer) + 1
	return header
}

// FuncAt returns the innermost function that holds a line of a script, or nil.
func (g *Game) FuncAt(line project.Location) (fn *resolve.Func) {
	for _, around := range g.Funcs(line.File) {
		extent := Extent(around)
		// The line on which a lambda starts belongs to the statement that holds it.
		holds := extent.Start <= line.End && line.Start < extent.End && (around.Kind != resolve.Lambda || extent.Start < line.Start)
		if holds && (fn == nil || extent.Start > Extent(fn).Start) {
			fn = around
		}
	}
	return fn
}

// OfLine returns who runs a line of a function. For its header that is the function, and for a line with no statement
// of its own, such as `else:` or a comment, the next statement.
func (g *Game) OfLine(fn *resolve.Func, line project.Location) Answer {
	if statement := statementAt(fn, line); statement != nil && line.Start > fn.At().Start {
		return g.OfSite(fn, statement)
	}
	return g.OfFunc(fn)
}

// statementAt returns what is evaluated first on a line, or on the next one that has code; nil in the function's header.
func statementAt(fn *resolve.Func, line project.Location) (found parser.Node) {
	statements := fn.Syntax.Body.Stmts
	if len(statements) == 0 || line.End < fn.Locate(statements[0]).Start {
		return nil
	}
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		if found != nil || fn.Locate(node).End <= line.Start {
			return false
		}
		if _, isExpr := node.(parser.Expr); isExpr {
			found = node
		}
		switch node.(type) {
		case *parser.Block, *parser.If, *parser.For, *parser.While, *parser.Match:
		case parser.Stmt:
			found = node
		}
		return found == nil
	})
	return found
}
