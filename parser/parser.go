package parser

import (
	"cmp"
	"slices"
	"strings"
)

// Limits on the depth of a tree, so that code may recurse over one. Source
// that passes a limit gets an [Error].
const (
	// MaxDepth is how deeply blocks, classes, types and expressions may nest.
	MaxDepth = 500
	// MaxChain is how many links may lie on one path through an expression
	// (a+b+c, a.b.c), and how many elif branches on one path through a function.
	MaxChain = 5000
)

// Parse reads a script. It takes time in proportion to the source, and the
// tree's strings share the source's memory.
func Parse(source string) *File { return new(Batch).Parse(source) }

// Batch parses many scripts, one at a time, with fewer allocations than [Parse] makes. Their
// trees share memory, so that keeping one may keep them all. The zero Batch is ready for use.
type Batch struct{ parser parser }

// Parse is like the function [Parse].
func (b *Batch) Parse(source string) *File {
	// A valid string or bracket may hold what looks like a declaration, so
	// guessing that one is unclosed waits until the script is known to be broken.
	file := b.parser.file(lexer{src: source})
	if len(file.Errors) == 0 {
		return file
	}
	odd := strings.Count(source, `"""`)%2 == 1 || strings.Count(source, `'''`)%2 == 1
	file = b.parser.file(lexer{src: source, wary: true, oddTripleQuotes: odd})
	slices.SortStableFunc(file.Errors, func(a, b Error) int { return cmp.Compare(a.Start, b.Start) })
	return file
}

func (p *parser) file(l lexer) *File {
	l.comments = p.comments[:0]
	*p = parser{lexer: l, storage: p.storage, indent: -1, resumedAt: -1}
	p.scanFirst()
	p.refresh()
	class := p.script()
	return &File{Class: class, Comments: append([]Span(nil), p.comments...), Errors: p.errors, Legacy: p.legacy}
}

type parser struct {
	lexer
	storage
	errors []Error
	legacy []Legacy

	// kind is tok as the grammar sees it: tNewline while tok is on a line not
	// yet entered, and tStopped after an error. No rule accepts tStopped, so
	// every rule returns what it has until one recovers.
	kind kind
	// prevEnd is the end of the last token read.
	prevEnd int

	indent     int  // of the current statement or declaration
	indentChar byte // the tab or space that the file indents with
	mixedTabs  bool // the other one has been reported
	inBrackets bool // line breaks do not count
	inLambda   bool // a comma or a closing bracket may end a statement

	depth int // counts toward MaxDepth
	links int // the longest chain in the expression being read
	elifs int // the elif branches above the current statement

	stoppedInBrackets bool
	resumedAt         int // where the last recovery ended
}

// refresh works out kind after tok or inBrackets has changed.
func (p *parser) refresh() {
	if p.kind == tStopped {
		return
	}
	p.kind = p.tok.kind
	if p.tok.startsLine && (!p.inBrackets || p.endsOpenBrackets()) {
		p.kind = tNewline
	}
}

func (p *parser) endsOpenBrackets() bool {
	return p.tok.kind == tEOF || p.wary && p.tok.indent <= p.memberIndent && p.startsDeclaration(p.tok.Start)
}

func (p *parser) advance() {
	p.prevEnd = p.tok.End
	p.scan(false)
	p.refresh()
}

func (p *parser) accept(k kind) bool {
	if p.kind != k {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(k kind, what string) bool {
	if p.accept(k) {
		return true
	}
	p.expected(what)
	return false
}

// atWord reports whether the next token is this name.
func (p *parser) atWord(word string) bool { return p.kind == tName && p.text() == word }

// from returns the span from start to the end of the last token read.
func (p *parser) from(start int) Span { return Span{min(start, p.prevEnd), p.prevEnd} }

// here returns an empty span after the last token read.
func (p *parser) here() Span { return Span{p.prevEnd, p.prevEnd} }

// ident reads the next token as a name.
func (p *parser) ident() *Ident {
	id := p.idents.New(Ident{p.tok.Span, p.text()})
	p.advance()
	return id
}

// name reads a name, or reports that what is missing and returns nil.
func (p *parser) name(what string) *Ident {
	if !p.kind.isName() {
		p.expected(what)
		return nil
	}
	return p.ident()
}

// open reads an opening bracket, and returns the state for close to restore.
func (p *parser) open() (outer bool) {
	outer, p.inBrackets = p.inBrackets, true
	p.advance()
	return outer
}

func (p *parser) close(outer bool, closer kind, what string) {
	if p.kind != closer {
		p.expected(what)
	}
	p.inBrackets = outer
	p.accept(closer)
}

// list reads an opening bracket, items between commas, and closer.
func (p *parser) list(closer kind, item func()) {
	outer := p.open()
	for p.kind != closer && p.kind != tNewline {
		item()
		if !p.accept(tComma) {
			break
		}
	}
	switch closer {
	case tRParen:
		p.close(outer, closer, `"," or ")"`)
	case tRBracket:
		p.close(outer, closer, `"," or "]"`)
	default:
		p.close(outer, closer, `"," or "}"`)
	}
}
