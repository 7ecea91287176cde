package usage

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// pattern is a path or a name that is only partly written out: "res://levels/%s.tscn", "res://levels", "_on_" + state.
type pattern struct {
	// pieces holds the written parts, in lower case. Anything may stand between two of them.
	pieces []string
	// withoutUID limits the pattern to the files whose uid is unknown.
	withoutUID bool
	owner      part
}

// hole stands for what is not written out.
const hole = "\x00"

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+\d.*]*[a-zA-Z]|\{\w*\}|\*`) })

func (p pattern) fits(name string) bool {
	last := len(p.pieces) - 1
	rest, ok := strings.CutPrefix(strings.ToLower(name), p.pieces[0])
	if last == 0 {
		return ok && rest == ""
	}
	for _, piece := range p.pieces[1:last] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, p.pieces[last])
}

func (p pattern) fitsFile(res string) bool {
	isPath := strings.HasPrefix(p.pieces[0], "res://") || project.IsSource(p.pieces[len(p.pieces)-1])
	return isPath && p.fits(res)
}

func (p pattern) fitsMethod(name string) bool {
	// One written letter, or a lone "_" between two holes, is a label or a key and no method's name.
	return len(p.pieces) > 1 && len(strings.Join(p.pieces, "")) > 1 && p.fits(name)
}

func (g *Game) allPatterns() []pattern {
	return g.patterns.Get(func() (patterns []pattern) {
		for _, script := range g.Scripts {
			for _, written := range writtenIn(g.ClassOf(script)) {
				patterns = append(patterns, g.patternsOf(written, fileOf(script))...)
			}
		}
		for _, text := range g.allTexts() {
			// A preset's filters say what ships, not what runs.
			if text.script != nil || text.res == "res://export_presets.cfg" {
				continue
			}
			for _, written := range quotedPaths(text.source) {
				if !g.Exists(written) {
					patterns = append(patterns, g.patternsOf(written, text.owner)...)
				}
			}
		}
		for _, property := range g.autoloadSettings() {
			patterns = append(patterns, g.patternsOf(property, start)...)
		}
		return patterns
	})
}

func (g *Game) autoloadSettings() (references []string) {
	if section := g.Settings.Section("autoload"); section != nil {
		for _, property := range section.Props {
			references = append(references, strings.TrimPrefix(property.Value.Text, "*"))
		}
	}
	return references
}

// quotedPaths returns the strings of a scene or a data file that start with res://.
func quotedPaths(source string) (paths []string) {
	for {
		index := strings.Index(source, `"res://`)
		if index < 0 {
			return paths
		}
		var written string
		written, source, _ = strings.Cut(source[index+1:], `"`)
		paths = append(paths, written)
	}
}

// patternsOf returns what a string may stand for.
func (g *Game) patternsOf(written string, owner part) []pattern {
	if strings.HasPrefix(written, "uid://") {
		if g.Resolve(written, "") != "" {
			return nil
		}
		return []pattern{{pieces: []string{"res://", ""}, withoutUID: true, owner: owner}}
	}
	if strings.ContainsAny(written, "%{*") {
		written = placeholder().ReplaceAllString(written, hole)
	}
	isPath, hasEnding := strings.HasPrefix(written, "res://"), path.Ext(written[strings.LastIndex(written, hole)+1:]) != ""
	switch {
	case isPath && inAddons(owner.res) && strings.HasPrefix(written+hole, "res://"+hole):
		return nil // A library's scan of the whole project serves the editor.
	case isPath && !hasEnding:
		written += hole // A folder, or the start of a name.
	case !isPath && project.IsSource(written) && written != path.Ext(written):
		written = hole + strings.TrimLeft(written, "./") // A relative path.
	case strings.HasSuffix(written, "_"):
		written += hole // name.begins_with("cmd_")
	case strings.HasPrefix(written, "_") && !strings.Contains(written, hole):
		written = hole + written
	case !isPath && !strings.Contains(written, hole):
		return nil
	}
	return []pattern{{pieces: strings.Split(strings.ToLower(written), hole), owner: owner}}
}

// textMethods are those whose argument is only compared, cut off or converted: path.begins_with("res://").
var textMethods = []string{"begins_with", "trim_prefix", "replace", "contains", "globalize_path"}

// writtenIn returns a script's strings, with those that + or path_join put together as one.
func writtenIn(class *resolve.Class) (all []string) {
	var visit func(node parser.Node) bool
	// spell visits what it cannot spell, which may hold other strings.
	var spell func(expr parser.Expr) string
	spell = func(expr parser.Expr) string {
		if left, glue, right := joined(expr); left != nil {
			return spell(left) + glue + spell(right)
		}
		switch expr := expr.(type) {
		case *parser.String:
			return expr.Value
		case *parser.Ident:
			if v := class.Var(expr.Name); v != nil && v.Syntax.Const && isString(v.Syntax.Value) {
				return spell(v.Syntax.Value)
			}
		case *parser.Binary:
			if expr.Op == "%" {
				parser.Walk(expr.Y, visit)
				return spell(expr.X)
			}
		}
		parser.Walk(expr, visit)
		return hole
	}
	visit = func(node parser.Node) bool {
		expr, _ := node.(parser.Expr)
		if left, _, _ := joined(expr); left != nil || isString(expr) {
			written := spell(expr)
			all = append(all, written)
			return false
		}
		receiver, method, args := methodCall(expr)
		if method == "get_base_dir" && isOwnPath(class.Script.Text(receiver)) {
			all = append(all, class.Script.Res[:strings.LastIndexByte(class.Script.Res, '/')+1])
		}
		if slices.Contains(textMethods, method) && len(args) > 0 && strings.Trim(class.Script.Text(args[0]), `"'`) == "res://" {
			parser.Walk(receiver, visit)
			return false
		}
		return true
	}
	parser.Walk(class.Syntax, visit)
	return all
}

func isOwnPath(source string) bool {
	return strings.HasSuffix(source, "resource_path") || strings.HasSuffix(source, "scene_file_path")
}

// joined takes `a + b` or `a.path_join(b)` apart. left is nil for anything else.
func joined(expr parser.Expr) (left parser.Expr, glue string, right parser.Expr) {
	if sum, ok := expr.(*parser.Binary); ok && sum.Op == "+" {
		return sum.X, "", sum.Y
	}
	if receiver, method, args := methodCall(expr); method == "path_join" && len(args) == 1 {
		return receiver, hole, args[0] // It adds a slash only if there is none.
	}
	return nil, "", nil
}

func methodCall(expr parser.Expr) (receiver parser.Expr, method string, args []parser.Expr) {
	if call, ok := expr.(*parser.Call); ok {
		if selector, ok := call.Fun.(*parser.Selector); ok {
			return selector.X, selector.Name.Name, call.Args
		}
	}
	return nil, "", nil
}
