package tscn

import (
	"strings"

	"gdnetlint/internal/slab"
)

const byteOrderMark = "\uFEFF"

type parser struct {
	source string
	pos    int
	depth  int
	err    *Error
	// wanted is nil to keep everything. discarding is set within a section that it turned down.
	wanted     func(*Section) bool
	discarding bool

	sections   slab.Slab[Section]
	properties slab.Stack[Property]
	values     slab.Stack[Value]
	decoded    []byte // reused by every string with escapes
}

// Parse reads a scene or a resource.
func Parse(source string) *File { return ParseSome(source, nil) }

// ParseSome is like [Parse], but keeps the properties only of the sections that wanted accepts by their header.
// The others are still checked. Tile sets and sprite frames have tens of thousands.
func ParseSome(source string, wanted func(*Section) bool) *File {
	p := parser{source: source, wanted: wanted}
	file := p.file(p.tag)
	if file.Err == nil && len(file.Sections) == 0 {
		file.Err = &Error{Message: "expected a header such as `[gd_scene]`"}
	}
	return file
}

// Check returns the error that [Parse] would give, or nil. It builds nothing, and so is quicker.
func Check(source string) *Error {
	p := parser{source: source, discarding: true}
	p.skipByteOrderMark()
	empty := p.peek() != '['
	for p.body(); p.peek() == '['; p.body() {
		p.tag()
	}
	if p.err == nil && empty {
		return Parse(source).Err
	}
	return p.err
}

// ParseConfig reads project.godot or a .cfg file, where all the text between a
// header's brackets is its name.
func ParseConfig(source string) *File {
	p := parser{source: source}
	return p.file(p.configHeader)
}

func (p *parser) file(header func() Section) *File {
	p.skipByteOrderMark()
	file := &File{}
	if props := p.body(); props != nil {
		file.Sections = append(file.Sections, &Section{Props: props})
	}
	for p.peek() == '[' {
		section := header()
		if p.err != nil {
			break
		}
		added := p.sections.New(section)
		file.Sections = append(file.Sections, added)
		p.discarding = p.wanted != nil && !p.wanted(added)
		added.Props = p.body()
		p.discarding = false
	}
	file.Err = p.err
	return file
}

func (p *parser) skipByteOrderMark() {
	if strings.HasPrefix(p.source, byteOrderMark) {
		p.pos = len(byteOrderMark)
	}
}

// tag reads a header such as [node name="A"].
func (p *parser) tag() Section {
	start := p.pos
	p.pos++
	if !isLetter(p.peek()) {
		p.expected("a section name")
	}
	name := p.take(isTagByte)
	mark := p.properties.Mark()
	for isLetter(p.peek()) {
		keyStart := p.pos
		key := p.take(isWordByte)
		p.expect('=')
		p.property(keyStart, key)
	}
	p.expect(']')
	return Section{Span: Span{start, p.pos}, Name: name, Attrs: p.properties.Take(mark)}
}

func (p *parser) configHeader() Section {
	start := p.pos
	end := closing(p.source, start+1, ']')
	if end < 0 {
		p.fail(Span{start, start + 1}, "this header has no closing `]`")
		return Section{}
	}
	p.pos = end + 1
	name := strings.ReplaceAll(strings.TrimSpace(p.source[start+1:end]), `\]`, "]")
	return Section{Span: Span{start, p.pos}, Name: name}
}

// body reads keys and values up to the next header.
func (p *parser) body() []Property {
	mark := p.properties.Mark()
	for c := p.peek(); c != 0 && c != '['; c = p.peek() {
		start := p.pos
		// Godot ignores text at the end of a file that no `=` follows.
		if key := p.key(); p.accept('=') {
			p.property(start, key)
		}
	}
	return p.properties.Take(mark)
}

// key reads up to the next `=`. Like Godot, it drops blanks and line breaks
// inside a key, and lets a quoted part replace what came before it.
func (p *parser) key() string {
	var key string
	var joined []byte
	for c := p.peek(); c != 0 && !p.failAtConflict() && c != '='; c = p.peek() {
		switch {
		case c == '"':
			key, joined = p.quoted(), nil
		case key == "":
			key = p.take(isKeyByte)
		default:
			joined = append(joined, p.take(isKeyByte)...)
		}
	}
	if joined != nil {
		return key + string(joined)
	}
	return key
}

// property reads the value of a key, and keeps the pair if it is whole.
func (p *parser) property(start int, key string) {
	if value := p.value(); p.err == nil && !p.discarding {
		p.properties.Push(Property{Span{start, value.End}, key, value})
	}
}
