package lint

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// identify gives a finding what baselines and fingerprints know it by.
// Stored baselines depend on this, so a change here needs a new baseline version.
func identify(found *finding.Finding, game *model.Game) {
	text := found.At.Text()
	found.Symbol = found.Node
	if file := csharpFileAt(game, found.At); file != nil {
		found.Symbol = csharpSymbolAt(file, found.At)
		text = withoutComments(found.At, file.Syntax.Comments, func(node parser.Node) project.Location {
			return project.Location{File: file.File, Start: node.Range().Start, End: node.Range().End}
		})
	} else if script := scriptAt(game, found.At); script != nil {
		found.Symbol = symbolAt(script, script.Syntax.Class, found.At)
		if text = withoutComments(found.At, script.Syntax.Comments, script.Locate); script.BuiltIn() {
			text = strings.NewReplacer(`\t`, " ", `\n`, " ").Replace(text)
		}
	} else {
		text = sceneNumbering().ReplaceAllString(text, "")
	}
	sum := sha256.Sum256([]byte(strings.Join(strings.FieldsFunc(text, partsWords), " ")))
	found.Digest = hex.EncodeToString(sum[:4])
}

// partsWords leaves names and numbers only: formatters change spaces, quotes, parentheses and trailing commas.
func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' }

// sceneNumbering matches what Godot adds or renumbers when it saves a scene.
var sceneNumbering = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(unique_id|index)="?\d+"?|parent_id_path=\w+\([^)]*\)|(Ext|Sub)Resource\([^)]*\)|properties/\d+|preset\.\d+`)
})

// scriptAt returns the script that holds a place, or nil.
func scriptAt(game *model.Game, at project.Location) *project.Script {
	if game == nil {
		return nil
	}
	if file := game.CSharpFile(at.File.Path); file != nil {
		return file.ClassAt(at.Start)
	}
	res := game.Res(at.File.Path)
	if script := game.Script(res); script != nil {
		return script
	}
	if scene := game.Resource(res); scene != nil {
		for _, script := range scene.BuiltIns {
			if holds(script.Locate(parser.Span{End: len(script.Source)}), at) {
				return script
			}
		}
	}
	return nil
}

func holds(outer, inner project.Location) bool {
	return outer.Start <= inner.Start && inner.Start <= outer.End
}

// symbolAt names the member that holds a place. An annotation belongs to the member that follows it.
func symbolAt(script *project.Script, class *parser.Class, at project.Location) string {
	index := sort.Search(len(class.Members), func(i int) bool { return script.Locate(class.Members[i]).End >= at.Start })
	if index == len(class.Members) {
		return ""
	}
	switch member := class.Members[index].(type) {
	case *parser.Func:
		return member.Name.Name
	case *parser.Var:
		return member.Name.Name
	case *parser.Class:
		if member.Name != nil {
			return member.Name.Name + "." + symbolAt(script, member, at)
		}
	}
	return ""
}

// csharpFileAt returns the C# file that holds a place, or nil.
func csharpFileAt(game *model.Game, at project.Location) *project.CSharpFile {
	if game == nil {
		return nil
	}
	return game.CSharpFile(at.File.Path)
}

// csharpSymbolAt names a member as it is written, after its class unless that is the one that a node can have.
func csharpSymbolAt(file *project.CSharpFile, at project.Location) (symbol string) {
	script := file.ClassAt(at.Start)
	if script == nil {
		return ""
	}
	if strings.Contains(script.Res, "::") {
		symbol = script.Syntax.Class.Name.Name + "."
	}
	switch member := script.MemberAt(at).(type) {
	case *parser.Func:
		symbol += script.Text(member.Name)
	case *parser.Var:
		symbol += script.Text(member.Name)
	}
	return symbol
}

func withoutComments(at project.Location, comments []parser.Span, locate func(parser.Node) project.Location) string {
	var text strings.Builder
	from := at.Start
	for _, span := range comments[sort.Search(len(comments), func(i int) bool { return locate(comments[i]).Start >= at.Start }):] {
		comment := locate(span)
		if comment.End > at.End {
			break
		}
		text.WriteString(at.File.Text[from:comment.Start])
		from = comment.End
	}
	text.WriteString(at.File.Text[from:at.End])
	return text.String()
}
