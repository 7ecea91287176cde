package project

import (
	"strings"

	"golang.org/x/text/encoding/unicode"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/parallel"
	"gdnetlint/parser"
)

// IsCSharp reports whether a file is C#.
func IsCSharp(name string) bool { return endsWith(name, ".cs") }

// CSharpFile is a C# file that was read.
type CSharpFile struct {
	*File
	Syntax *cssyntax.File
	// Scripts holds the classes that lie in it, or partly so.
	Scripts []*Script
	// Generated is set for a tool's part of a class of the user's. It is read for its members, and not reported on.
	Generated bool
	// NamesLinter is as for a [Script].
	NamesLinter bool
}

// CSharpFile returns the C# file at a path, or nil if there is none or it was skipped.
func (p *Project) CSharpFile(name string) *CSharpFile { return p.csharpByPath[name] }

func (d *document) parseCSharp() {
	d.namesLinter, d.csharp = namesLinter(d.file.Text), cssyntax.Parse(d.file.Text)
	if errors := d.csharp.Errors; len(errors) > 0 && !d.generated {
		d.fail(errors[0].Start, errors[0].End, errors[0].Message, scriptHelp)
	}
}

// decodeUTF16 makes UTF-8 of a text that starts with the byte order mark of UTF-16, which the C# compiler reads too.
func (f *File) decodeUTF16() {
	if isUTF16(f.Text) {
		// It fails only without a mark.
		f.Text, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().String(f.Text)
		f.Decoded = true
	}
}

// addCSharp makes a script of each class in the files, which are translated together.
func (p *Project) addCSharp(documents []*document, parsed func(*Script)) {
	var files []*csharp.File
	p.csharpByPath = map[string]*CSharpFile{}
	sourceOf := map[*csharp.File]*CSharpFile{}
	for _, doc := range withoutUnrelatedGenerated(documents) {
		source := &CSharpFile{File: doc.file, Syntax: doc.csharp, Generated: doc.generated, NamesLinter: doc.namesLinter}
		file := &csharp.File{Res: p.Res(source.Path), Source: source.Text, Syntax: source.Syntax}
		files, sourceOf[file], p.csharpByPath[source.Path] = append(files, file), source, source
		if !source.Generated {
			p.CSharpSources = append(p.CSharpSources, source)
		}
	}
	p.CSharpFiles = len(p.CSharpSources)
	scripts := parallel.Map(csharp.Translate(files), func(class *csharp.Class) *Script {
		script := &Script{Res: class.Res, Syntax: class.Syntax, CSharp: class}
		var texts []string
		for _, part := range class.Parts {
			script.files, texts = append(script.files, sourceOf[part.File].File), append(texts, part.Source)
		}
		script.File, script.Source = script.files[0], strings.Join(texts, csharp.PartSeparator)
		parsed(script)
		return script
	})
	for _, script := range scripts {
		p.Scripts, p.scripts[script.Res] = append(p.Scripts, script), script
		for _, file := range script.files {
			source := p.csharpByPath[file.Path]
			source.Scripts = append(source.Scripts, script)
		}
	}
}

// ClassAt returns the class that has a member at an offset, else the innermost one around it; or nil.
func (f *CSharpFile) ClassAt(offset int) (class *Script) {
	for _, script := range f.Scripts {
		if script.MemberAt(Location{f.File, offset, offset}) != nil {
			return script
		}
		// A nested class comes after the one around it.
		if at := script.Offset(f.File) + offset; wholeSpan(script.Syntax.Class).Contains(parser.Span{Start: at, End: at}) {
			class = script
		}
	}
	return class
}

// MemberAt returns the member of a C# class that holds a place, or whose attributes do; or nil.
func (s *Script) MemberAt(at Location) parser.Member {
	offset := s.Offset(at.File) + at.Start
	for _, member := range s.Syntax.Class.Members {
		if span := wholeSpan(member); span.Start <= offset && offset < span.End {
			return member
		}
	}
	return nil
}

// wholeSpan takes in the attributes of a declaration.
func wholeSpan(decl parser.Node) parser.Span {
	var annotations []*parser.Annotation
	switch decl := decl.(type) {
	case *parser.Class:
		annotations = decl.Annotations
	case *parser.Func:
		annotations = decl.Annotations
	case *parser.Var:
		annotations = decl.Annotations
	}
	span := decl.Range()
	for _, annotation := range annotations {
		span.Start = min(span.Start, annotation.Start)
	}
	return span
}

// ScriptsIn returns the scripts that lie in a file, or partly so: its own, its C# classes, or those built into a scene.
func (p *Project) ScriptsIn(name string) []*Script {
	res := p.Res(name)
	switch {
	case p.csharpByPath[name] != nil:
		return p.csharpByPath[name].Scripts
	case p.scripts[res] != nil:
		return []*Script{p.scripts[res]}
	}
	if scene := p.Resource(res); scene != nil {
		return scene.BuiltIns
	}
	return nil
}

// ScriptCount counts a C# file once, however many classes it has.
func (p *Project) ScriptCount() int {
	count := p.CSharpFiles
	for _, script := range p.Scripts {
		if script.CSharp == nil {
			count++
		}
	}
	return count
}
