package tscn

import (
	"fmt"
	"strings"
)

// MaxDepth is how deeply values may nest. Deeper nesting is an error.
const MaxDepth = 1024

func (p *parser) value() Value {
	c := p.peek()
	v := Value{Span: Span{Start: p.pos}}
	switch {
	case c == '"':
		v.Kind, v.Text = String, p.quoted()
	case isDigit(c) || c == '-':
		v.Kind, v.Text = Number, p.number()
	case isLetter(c):
		p.named(&v)
	case c == '[':
		v.Kind, v.Items = Array, p.list(']', noPairs)
	case c == '{':
		v.Kind, v.Items = Dict, p.list('}', 0)
	case (c == '&' || c == '^' || c == '@') && strings.HasPrefix(p.source[p.pos+1:], `"`):
		p.pos++
		v.Kind, v.Text = String, p.quoted()
	case c == '#':
		p.pos++
		p.take(isHexDigit)
		v.Kind, v.Text = Call, "Color"
	default:
		p.expected("a value")
	}
	v.End = p.pos
	return v
}

func (p *parser) number() string {
	start := p.pos
	if p.acceptAny("-") && strings.HasPrefix(p.source[p.pos:], "inf") {
		p.pos += len("inf")
		return p.source[start:p.pos]
	}
	if p.take(isDigit) == "" {
		p.expected("a digit")
	}
	if p.acceptAny(".") {
		p.take(isDigit)
	}
	if p.acceptAny("eE") {
		p.acceptAny("+-")
		p.take(isDigit)
	}
	return p.source[start:p.pos]
}

// named reads a value that starts with an identifier.
func (p *parser) named(v *Value) {
	v.Text = p.take(isWordByte)
	switch v.Text {
	case "true", "false":
		v.Kind = Bool
		return
	case "null", "nil":
		v.Kind = Null
		return
	case "inf", "inf_neg", "nan":
		v.Kind = Number
		return
	}
	end := p.pos
	switch next := p.peek(); {
	case next == '(':
		v.Kind, v.Items = Call, p.arguments(v.Text)
	case next == '[' && v.Text == "Array":
		v.Kind = Array
		p.typed(v, '[')
	case next == '[' && v.Text == "Dictionary":
		v.Kind = Dict
		p.typed(v, '{')
	default:
		v.Kind, p.pos = Word, end
	}
}

// typed reads the rest of Array[T]([...]) or Dictionary[K, V]({...}).
func (p *parser) typed(v *Value, opener byte) {
	p.list(']', noPairs)
	v.Text = p.source[v.Start:p.pos]
	p.expect('(')
	if p.peek() != opener {
		p.expect(opener)
		return
	}
	v.Items = p.value().Items
	p.expect(')')
}

func (p *parser) arguments(name string) []Value {
	if name == "Object" {
		return p.list(')', 1)
	}
	if !holdsOnlyNumbers(name) {
		return p.list(')', noPairs)
	}
	if distance := strings.IndexByte(p.source[p.pos:], ')'); distance >= 0 {
		p.pos += distance + 1
	} else {
		p.fail(Span{p.pos, p.pos + 1}, "this `(` has no closing `)`")
	}
	return nil
}

const noPairs = -1

// list reads comma-separated entries, from the opening bracket at the current
// position through the closer. From entry pairsFrom on, each is `key: value`.
func (p *parser) list(closer byte, pairsFrom int) []Value {
	if p.depth == MaxDepth {
		p.fail(Span{p.pos, p.pos + 1}, fmt.Sprintf("values are nested more than %d deep", MaxDepth))
		return nil
	}
	p.depth++
	p.pos++
	mark := p.values.Mark()
	for entry := 0; p.err == nil && !p.accept(closer); entry++ {
		p.item()
		if pairsFrom != noPairs && entry >= pairsFrom {
			p.expect(':')
			p.item()
		}
		if !p.accept(',') && p.peek() != closer {
			p.expected("`,` or `" + string(closer) + "`")
		}
	}
	p.depth--
	return p.values.Take(mark)
}

func (p *parser) item() {
	if value := p.value(); !p.discarding {
		p.values.Push(value)
	}
}

// holdsOnlyNumbers reports whether a constructor takes only numbers or base64.
// Neither can contain `)`, so the arguments need no reading.
func holdsOnlyNumbers(name string) bool {
	switch name {
	case "Vector2", "Vector2i", "Vector3", "Vector3i", "Vector4", "Vector4i", "Rect2", "Rect2i", "Rect3",
		"Transform", "Transform2D", "Transform3D", "Matrix3", "Matrix32", "Basis", "Projection",
		"Plane", "Quat", "Quaternion", "AABB", "Color":
		return true
	}
	element, isArray := strings.CutSuffix(name, "Array")
	if !isArray {
		return false
	}
	switch strings.TrimPrefix(strings.TrimPrefix(element, "Packed"), "Pool") {
	case "Byte", "Int", "Int32", "Int64", "Real", "Float", "Float32", "Float64",
		"Vector2", "Vector3", "Vector4", "Color":
		return true
	}
	return false
}
