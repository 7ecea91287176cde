package integration

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gdnetlint/rules"
)

// layers maps each folder in the architecture's table of packages to its row.
func layers(t *testing.T) map[string]int {
	_, section, _ := strings.Cut(read(t, sourceRoot, "docs", "architecture.md"), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	folder := regexp.MustCompile("`([a-z/]+)/`")
	rows := map[string]int{}
	for row, line := range strings.Split(section, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			// A row spells out the parent of its first folder only.
			names := folder.FindAllStringSubmatch(cells[1], -1)
			for _, name := range names {
				rows[path.Join(path.Dir(names[0][1]), path.Base(name[1]))] = row
			}
		}
	}
	return rows
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	rows := layers(t)
	for _, pattern := range []string{"*/*.go", "*/*/*.go", "rules/*/*/*.go"} {
		names, err := fs.Glob(os.DirFS(sourceRoot), pattern)
		must(t, err)
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") || path.Base(name) == "doc.go" {
				continue
			}
			own, listed := rows[path.Dir(name)]
			if !listed {
				t.Fatalf("docs/architecture.md does not list %s", path.Dir(name))
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(sourceRoot, name), nil, parser.ImportsOnly)
			must(t, err)
			for _, spec := range file.Imports {
				if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "gdnetlint/"); ours && rows[imported] >= own {
					t.Errorf("%s imports %s, which is not above it in docs/architecture.md", name, imported)
				}
			}
		}
	}
}

func TestReadmeLinksEveryPage(t *testing.T) {
	_, table, _ := strings.Cut(read(t, sourceRoot, "README.md"), "## Documentation")
	pages, err := fs.Glob(os.DirFS(sourceRoot), "docs/*.md")
	must(t, err)
	for _, page := range append(pages, "CONTRIBUTING.md") {
		if !strings.Contains(table, "]("+page+")") {
			t.Errorf("the README's table does not link %s", page)
		}
	}
}

func TestEveryRuleHasItsFileAndFixture(t *testing.T) {
	for _, rule := range rules.All() {
		// Go would take a file that ends in _test.go for a test.
		file := strings.Replace(strings.ReplaceAll(rule.Name, "-", "_")+".go", "_test.go", "_test_rule.go", 1)
		for _, name := range []string{"rules/internal/*/" + file, "fixtures/rules/" + rule.Name} {
			found, err := fs.Glob(os.DirFS(sourceRoot), name)
			must(t, err)
			if len(found) != 1 {
				t.Errorf("%s: want one %s, got %q", rule.Name, name, found)
			}
		}
	}
}
