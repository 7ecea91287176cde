package cssyntax

import (
	"slices"
	"strings"

	"gdnetlint/parser"
)

func (l *lexer) directive() {
	start, end := l.at, l.lineEnd()
	line, _, _ := strings.Cut(l.src[start:end], "//")
	rest := strings.TrimLeft(line[1:], " \t")
	argument := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
	l.at = end
	switch word := rest[:len(rest)-len(argument)]; word {
	case "if", "elif", "else", "endif":
		l.tokens = append(l.tokens, token{text: "#" + word, start: int32(start), end: int32(end), link: int32(len(l.conditions)), kind: tDirective})
		l.conditions = append(l.conditions, parser.Span{Start: start + len(line) - len(argument), End: start + len(line)})
		l.directives++
	case "define", "undef":
		if l.defined == nil {
			l.defined = map[string]bool{}
		}
		l.defined[strings.TrimSpace(argument)] = word == "define"
	}
}

// condition returns that of a directive; nil for `#else`.
func (p *reader) condition(directive token) *Node {
	if directive.text == "#else" {
		return nil
	}
	span := p.conditions[directive.link]
	inner := reader{lexer: lexer{src: p.src[:span.End], at: span.Start}}
	inner.all()
	inner.start()
	return inner.expr()
}

// holds works a condition out. A symbol that depends on the build counts as undefined, and makes the answer unsure.
func (p *reader) holds(cond *Node) (value, sure bool) {
	switch {
	case cond == nil:
		return true, true
	case cond.Kind == Name:
		if value, sure = p.defined[cond.Text]; sure {
			return value, true
		}
		always := cond.Text == "true" || cond.Text == "GODOT" || cond.Text == "GODOT4"
		return always || strings.HasSuffix(cond.Text, "_OR_GREATER"), always || cond.Text == "false"
	case cond.Kind == Unary:
		value, sure = p.holds(cond.X)
		return !value, sure
	case cond.Kind != Binary:
		return false, false
	}
	x, xSure := p.holds(cond.X)
	y, ySure := p.holds(cond.Y)
	switch cond.Text {
	case "&&":
		return x && y, xSure && (ySure || !x) || ySure && !y
	case "||":
		return x || y, xSure && (ySure || x) || ySure && y
	}
	return (x == y) == (cond.Text == "=="), xSure && ySure
}

// maxDirectiveDepth bounds the nesting of `#if`, since each level copies what it holds.
const maxDirectiveDepth = 32

// settleDirectives leaves an `#if` in the tokens only if the build decides it and it holds whole statements or members.
// Any other is replaced by the branch that an exported game has.
func (p *reader) settleDirectives() {
	var kept []token
	// groups holds, for each open `#if`, the positions of its directives in kept.
	var groups [][]int
	for i, next := range p.tokens {
		switch last := len(groups) - 1; {
		case next.kind != tDirective:
		case next.text == "#if" && len(groups) < maxDirectiveDepth:
			groups = append(groups, []int{len(kept)})
		case next.text == "#if" || last < 0:
			next.kind = tInvalid
		case next.text == "#endif":
			following := ""
			if i+1 < len(p.tokens) {
				following = p.tokens[i+1].text
			}
			kept, groups = p.settle(append(kept, next), groups[last], following), groups[:last]
			continue
		default:
			groups[last] = append(groups[last], len(kept))
		}
		kept = append(kept, next)
	}
	p.tokens = kept
}

// settle rewrites the group with which tokens end.
func (p *reader) settle(tokens []token, directives []int, following string) []token {
	first, end := directives[0], len(tokens)-1
	whole := (first == 0 || endsStatement(tokens[first-1]) || tokens[first-1].text == "{") &&
		!slices.Contains([]string{"else", "catch", "finally", ";", ",", ")", "="}, following)
	var possible, exported []token
	chosen := false
	for i, start := range directives {
		stop := end
		if i+1 < len(directives) {
			stop = directives[i+1]
		}
		value, sure := p.holds(p.condition(tokens[start]))
		if value && !chosen {
			exported, chosen = tokens[start+1:stop], true
		}
		if sure && !value {
			continue
		}
		whole = whole && isWhole(tokens[start+1:stop]) && (!sure || len(possible) > 0)
		if possible = append(possible, tokens[start:stop]...); sure {
			break
		}
	}
	if !whole || len(possible) == 0 {
		return append(tokens[:first], exported...)
	}
	possible[0].text = "#if"
	possible = append(possible, tokens[end])
	return append(tokens[:first], possible...)
}

func endsStatement(t token) bool { return t.text == ";" || t.text == "}" || t.kind == tDirective }

func isWhole(branch []token) bool {
	depth := 0
	for i, t := range branch {
		switch t.text {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		}
		continues := i == 0 && (t.text == "else" || t.text == "catch" || t.text == "finally")
		labels := depth == 0 && (t.text == "case" || t.text == "default" && i+1 < len(branch) && branch[i+1].text == ":")
		if depth < 0 || t.kind == tInvalid || continues || labels {
			return false
		}
	}
	return depth == 0 && (len(branch) == 0 || endsStatement(branch[len(branch)-1]))
}

// skipDirectives passes over those between members, all of whose branches are read.
func (p *reader) skipDirectives() {
	for ; p.tok.kind == tDirective; p.advance() {
		switch p.tok.text {
		case "#if":
			p.conditional++
		case "#endif":
			p.conditional--
		}
	}
}

// ifDefined reads statements under `#if` or `#elif`, up to and with the `#endif`.
func (p *reader) ifDefined() *Node {
	start, cond := p.offset(), p.condition(*p.tok)
	p.advance()
	body := p.statements(p.offset(), Sequence)
	var otherwise *Node
	switch {
	case p.is("#elif") || p.is("#else"):
		if !p.nest() {
			return body
		}
		otherwise = p.ifDefined()
		p.depth--
	default:
		p.expect("#endif")
	}
	if cond == nil {
		return body
	}
	return p.finish(start, Node{Kind: IfDefined, X: cond, Y: body, Z: otherwise})
}
