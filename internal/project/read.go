package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

// Limits on the size of a file, far above those of real projects.
const (
	maxScriptBytes = 16 << 20
	maxSceneBytes  = 256 << 20
)

// maxNodeDepth is how far below its scene's root a node may lie.
const maxNodeDepth = 256

var errTooLarge = errors.New("it is larger than the limit")

// Problem is the reason why a file could not be read in full.
type Problem struct {
	At      Location
	Message string
	Help    string
}

// document is all that follows from a file's text alone.
type document struct {
	file        *File
	problem     *Problem
	script      *parser.File
	csharp      *cssyntax.File
	sections    *tscn.File
	builtIns    []builtIn
	namesLinter bool
	generated   bool
}

// builtIn is a script that is saved inside a scene or a resource.
type builtIn struct {
	id      string
	source  string
	offsets []int
	syntax  *parser.File
}

func newBatches() *sync.Pool { return &sync.Pool{New: func() any { return &parser.Batch{} }} }

func (p *Project) readDocument(name string) *document {
	text, err := readText(p.fsys, name)
	doc := &document{file: &File{Path: name, Text: text}}
	if err != nil {
		help := "make it readable, or move it out of the project"
		if errors.Is(err, errTooLarge) {
			help = "split it, or save its bulk data as a binary resource"
		}
		doc.fail(0, 0, "this file cannot be read: "+err.Error(), help)
		return doc
	}
	if IsCSharp(name) {
		doc.file.decodeUTF16()
		text = doc.file.Text
		doc.generated = isGenerated(p.Res(name), text)
		if isBuildOutput(p.Res(name), text) || doc.generated && !strings.Contains(text, "partial ") {
			return doc
		}
	}
	if message, help := notSource(name, text); message != "" {
		doc.file.Text = ""
		doc.fail(0, 0, message, help)
		return doc
	}
	switch {
	case Ext(name) == ".gd":
		doc.namesLinter = namesLinter(text)
		batch := p.batches.Get().(*parser.Batch)
		doc.parseScript(batch)
		p.batches.Put(batch)
	case IsCSharp(name):
		doc.parseCSharp()
	case isParsed(name) && !soundResource(name, text):
		doc.parseSections()
	}
	if doc.problem != nil {
		doc.blameConflict()
	} else if doc.sections != nil && isSource(name) && strings.HasPrefix(text, BOM) {
		doc.fail(len(BOM), len(BOM), "this file starts with a byte order mark, so Godot does not load it", "save it as UTF-8 with no byte order mark")
	}
	return doc
}

// soundResource reports whether a file is a .tres with nothing to report. Few are asked about, so it is not parsed until it is.
func soundResource(name, text string) bool {
	return Ext(name) == ".tres" && !strings.HasPrefix(text, BOM) && !strings.Contains(text, `"GDScript"`) && tscn.Check(text) == nil
}

func readText(fsys fs.FS, name string) (text string, err error) {
	defer func() {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err // The finding's location already names the file.
		}
	}()
	if !utf8.ValidString(name) {
		return "", errors.New("its name is not valid UTF-8")
	}
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	limit := int64(maxSceneBytes)
	if IsScript(name) {
		limit = maxScriptBytes
	}
	if info.Size() > limit {
		return "", fmt.Errorf("%w of %d MiB", errTooLarge, limit>>20)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return "", err
	}
	// Nothing else holds data, and a copy would double the cost of a large scene.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// fail keeps the first problem only: later ones mostly follow from it.
func (d *document) fail(start, end int, message, help string) {
	if d.problem == nil {
		size := len(d.file.Text)
		d.problem = &Problem{Location{d.file, min(start, size), min(end, size)}, message, help}
	}
}

const scriptHelp = "correct the syntax; until then, the statements around it are checked without this one"

func (d *document) parseScript(batch *parser.Batch) {
	d.script = batch.Parse(d.file.Text)
	if span, message := firstSyntaxFault(d.script); message != "" {
		d.fail(span.Start, span.End, message, scriptHelp)
	}
}

func firstSyntaxFault(script *parser.File) (parser.Span, string) {
	if len(script.Errors) > 0 {
		return script.Errors[0].Span, script.Errors[0].Message
	}
	for _, legacy := range script.Legacy {
		// The networking keywords have a rule of their own.
		switch legacy.Keyword {
		case "tool", "onready", "export":
			return legacy.Span, fmt.Sprintf("`%s` is Godot 3 syntax; Godot 4 has `@%[1]s`", legacy.Keyword)
		case "setget":
			return legacy.Span, "`setget` is Godot 3 syntax; Godot 4 has `set` and `get` blocks"
		}
	}
	return parser.Span{}, ""
}

// matters reports whether the model reads a section's properties.
func matters(section *tscn.Section, text string) bool {
	switch section.Name {
	case "sub_resource":
		class := section.Attr("type").Text
		callsMethods := class == "Animation" && strings.Contains(untilNextHeader(text[section.End:]), `"method"`)
		return class == "GDScript" || class == "SceneReplicationConfig" || class == "AnimationLibrary" || callsMethods
	case "resource":
		header, _, _ := strings.Cut(text, "]")
		return strings.Contains(header, "SceneReplicationConfig")
	}
	return true
}

func untilNextHeader(text string) string {
	body, _, _ := strings.Cut(text, "\n[")
	return body
}

// cutAtDeepNode ends a file at its first node past the limit, as a syntax error would.
func cutAtDeepNode(file *tscn.File) {
	for i, section := range file.Sections {
		if section.Name == "node" && strings.Count(section.Attr("parent").Text, "/")+strings.Count(section.Attr("name").Text, "/")+2 > maxNodeDepth {
			file.Sections = file.Sections[:i]
			file.Err = &tscn.Error{Span: section.Span, Message: fmt.Sprintf("nodes are nested more than %d deep", maxNodeDepth)}
			return
		}
	}
}

func (d *document) parseSections() {
	if extension := Ext(d.file.Path); extension == ".tscn" || extension == ".tres" {
		d.sections = tscn.ParseSome(d.file.Text, func(section *tscn.Section) bool { return matters(section, d.file.Text) })
	} else {
		d.sections = tscn.ParseConfig(d.file.Text)
	}
	cutAtDeepNode(d.sections)
	if err := d.sections.Err; err != nil {
		d.fail(err.Start, err.End, err.Message, "repair the file, or restore it from version control; what follows this place is not checked")
	}
	for _, section := range d.sections.Sections {
		if section.Name != "sub_resource" || section.Attr("type").Text != "GDScript" {
			continue
		}
		if source := section.Get("script/source"); source.Kind == tscn.String {
			script := builtIn{section.Attr("id").Text, source.Text, source.Offsets(d.file.Text), parser.Parse(source.Text)}
			d.builtIns = append(d.builtIns, script)
			if span, message := firstSyntaxFault(script.syntax); message != "" {
				d.fail(script.offsets[span.Start], script.offsets[span.End], message, scriptHelp)
			}
		}
	}
}
