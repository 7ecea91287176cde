package cssyntax

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"gdnetlint/internal/slab"
	"gdnetlint/parser"
)

// The limits on the depth of a tree are those of GDScript's. Source that passes one gets an error.
const (
	MaxDepth = parser.MaxDepth
	MaxChain = parser.MaxChain
)

// spareTokens holds lists of tokens, which no tree refers to.
var spareTokens = sync.Pool{New: func() any { return new([]token) }}

// Parse reads a file of less than 2 GiB. It takes time in proportion to the source, and the tree's strings share the source's memory.
func Parse(source string) *File {
	spare := spareTokens.Get().(*[]token)
	p := reader{lexer: lexer{src: source, tokens: *spare}}
	if p.all(); p.directives > 0 {
		p.settleDirectives()
	}
	p.start()
	p.namespace("", false)
	p.file.Comments = p.comments
	clear(p.tokens)
	*spare = p.tokens[:0]
	spareTokens.Put(spare)
	return p.file
}

type reader struct {
	lexer
	file *File
	pos  int
	// tok is the token at pos or, between an error and its recovery, the last. No rule accepts that, so each returns what it has.
	tok    *token
	failed bool

	depth   int // counts toward MaxDepth
	elseIfs int // counts toward MaxChain
	// conditional counts the `#if` around the member in hand.
	conditional int
	// arrowAt is the position of a "=>" that belongs to a switch arm, and so starts no lambda.
	arrowAt int

	nodes     slab.Slab[Node]
	typeNodes slab.Slab[Type]
	members   slab.Slab[Member]
	lists     slab.Stack[*Node]
}

func (p *reader) start() {
	p.tokens = append(p.tokens, token{start: int32(len(p.src)), end: int32(len(p.src))})
	pairBrackets(p.tokens)
	p.file = &File{}
	p.moveTo(0)
}

// token returns the one at a position, or the last.
func (p *reader) token(pos int) *token { return &p.tokens[min(pos, len(p.tokens)-1)] }

func (p *reader) moveTo(pos int) {
	if !p.failed {
		p.pos = min(pos, len(p.tokens)-1)
		p.tok = &p.tokens[p.pos]
	}
}

func (p *reader) advance()               { p.moveTo(p.pos + 1) }
func (p *reader) is(text string) bool    { return p.tok.text == text }
func (p *reader) ahead(count int) *token { return p.token(p.pos + count) }
func (p *reader) offset() int            { return int(p.tokens[p.pos].start) }

func (p *reader) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.advance()
	return true
}

func (p *reader) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

// from returns the span from start to the end of the last token read.
func (p *reader) from(start int) parser.Span {
	end := int(p.token(max(p.pos-1, 0)).end)
	return parser.Span{Start: min(start, end), End: end}
}

// finish gives a node its span, and stops if it is too far above its leaves.
func (p *reader) finish(start int, node Node) *Node {
	node.Span = p.from(start)
	for _, below := range [...]*Node{node.X, node.Y, node.Z} {
		if below != nil {
			node.height = max(node.height, below.height+1)
		}
	}
	for _, below := range node.List {
		node.height = max(node.height, below.height+1)
	}
	if node.Func != nil && node.Func.Body != nil {
		node.height = node.Func.Body.height + 1
	}
	if node.height > MaxChain {
		p.tooMany(MaxChain, "links in a chain")
		node = Node{Span: node.Span}
	}
	return p.nodes.New(node)
}

func (p *reader) name() (string, parser.Span) {
	word := p.tok
	if word.kind != tName {
		p.expected("a name")
		return "", p.from(p.offset())
	}
	p.advance()
	return strings.TrimPrefix(word.text, "@"), word.span()
}

// list reads an opening bracket, items between commas, and the closing bracket.
func (p *reader) list(closer string, item func() *Node) []*Node {
	mark := p.lists.Mark()
	for p.advance(); !p.is(closer) && p.tok.kind != tEnd; {
		if p.lists.Push(item()); !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return p.lists.Take(mark)
}

// skipBrackets passes over an opening bracket and all up to its partner.
func (p *reader) skipBrackets() {
	if p.tok.link == 0 {
		p.expected("a bracket that is closed")
	}
	p.moveTo(int(p.tok.link) + 1)
}

func (p *reader) report(span parser.Span, message string) {
	if errors := p.file.Errors; len(errors) == 0 || errors[len(errors)-1].Start < span.Start {
		p.file.Errors = append(p.file.Errors, parser.Error{Span: span, Message: message})
	}
}

// stop records an error and abandons the current statement or member.
func (p *reader) stop(message string) {
	if !p.failed {
		p.report(p.tok.span(), message)
		p.failed, p.tok = true, &p.tokens[len(p.tokens)-1]
	}
}

func (p *reader) expected(what string) {
	if !p.failed {
		p.stop("expected " + what + ", found " + p.found())
	}
}

func (p *reader) found() string {
	switch text := p.tok.text; {
	case p.tok.kind == tEnd:
		return "the end of the file"
	case p.tok.kind == tString:
		return "a string"
	case strings.HasPrefix(text, "/*"):
		return "a comment that never ends"
	case p.tok.kind == tInvalid && !strings.HasPrefix(text, "#") && strings.Trim(text, "@$") != "":
		return "a string that never ends"
	default:
		return fmt.Sprintf("%.40q", text)
	}
}

func (p *reader) tooMany(limit int, what string) {
	p.stop(fmt.Sprintf("expected at most %d %s, found more", limit, what))
}

// nest enters one more level, or stops at MaxDepth. After true, the caller decrements depth.
func (p *reader) nest() bool {
	if p.depth >= MaxDepth {
		p.tooMany(MaxDepth, "levels of nesting")
	}
	if p.failed {
		return false
	}
	p.depth++
	return true
}

// recoverFrom moves past the broken statement or member that starts at a position, to its semicolon or its closing brace.
func (p *reader) recoverFrom(start int) {
	errorAt := p.pos
	p.failed = false
	pos := start
	for ; p.token(pos).kind != tEnd; pos++ {
		t := p.token(pos)
		if pos >= errorAt && pos > start && (t.text == "}" || t.kind == tDirective || startsMemberOnly(t.text) || p.startsLineAfterValue(pos)) {
			break
		}
		if t.kind == tSymbol && t.link > 0 {
			pos = int(t.link)
		}
		if pos >= errorAt && (t.text == ";" || t.text == "{" && p.token(pos+1).kind != tSymbol) {
			pos++
			break
		}
	}
	p.moveTo(max(pos, errorAt))
}

// startsLineAfterValue reports whether a word starts a line where only a semicolon is missing before it.
func (p *reader) startsLineAfterValue(pos int) bool {
	before, t := p.token(pos-1), p.token(pos)
	value := before.kind != tSymbol && before.kind != tKeyword || before.text == ")"
	return value && (t.kind == tName || t.kind == tKeyword) && strings.Contains(p.src[min(before.end, t.start):t.start], "\n")
}

// startsMemberOnly reports whether a word cannot stand inside a function, so that a brace is missing before it.
func startsMemberOnly(word string) bool {
	return word == "public" || word == "private" || word == "protected" || word == "internal"
}
