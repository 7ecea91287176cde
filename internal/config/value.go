package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"gdnetlint/internal/suggest"
)

// document is a file being read. It keeps the first mistake, so that readers need not check each step.
type document struct {
	path  string
	lines map[string]int
	err   *Error
}

// value is a part of a document. Its data is nil if the key is absent.
type value struct {
	*document
	address, key string
	line         int
	data         any
}

func (v value) fail(format string, args ...any) {
	if v.err == nil {
		v.err = &Error{v.path, v.line, fmt.Sprintf(format, args...)}
	}
}

// as returns a value that is present and of the expected type.
func as[T any](v value, expected string) (T, bool) {
	typed, ok := v.data.(T)
	if !ok && v.data != nil {
		v.fail("`%s` must be %s", v.key, expected)
	}
	return typed, ok
}

func (v value) child(step, key string, data any) value {
	address := below(v.address, step)
	return value{v.document, address, key, cmp.Or(v.lines[address], v.line), data}
}

func (v value) get(key string) value {
	table, _ := as[map[string]any](v, "a table")
	return v.child(key, key, table[key])
}

func (v value) need(key string) value {
	found := v.get(key)
	if found.data == nil {
		v.fail("this entry of `%s` has no `%s`", v.key, key)
	}
	return found
}

// entries returns a table's values in the order of their lines.
func (v value) entries() []value {
	table, _ := as[map[string]any](v, "a table")
	var entries []value
	for key := range table {
		entries = append(entries, v.get(key))
	}
	slices.SortFunc(entries, func(a, b value) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.key, b.key)) })
	return entries
}

func (v value) items(expected string) []value {
	list, _ := as[[]any](v, expected)
	var items []value
	for i, data := range list {
		items = append(items, v.child(strconv.Itoa(i), v.key, data))
	}
	return items
}

func (v value) allow(keys ...string) {
	for _, entry := range v.entries() {
		if !slices.Contains(keys, entry.key) {
			entry.fail("unknown key `%s`; %s", entry.key, advice(entry.key, keys, "the keys here are "+strings.Join(keys, ", ")))
		}
	}
}

func (v value) oneOf(words ...string) string {
	expected := `one of "` + strings.Join(words, `", "`) + `"`
	if _, isText := v.data.(string); !isText && v.data != nil && strings.HasSuffix(v.address, below("rules", v.key)) {
		expected += "; every key below [rules] is read as a rule"
	}
	word, ok := as[string](v, expected)
	if ok && !slices.Contains(words, word) {
		v.fail("`%s` cannot be `%s`; %s", v.key, word, advice(word, words, "use "+expected))
	}
	return word
}

func advice(word string, candidates []string, otherwise string) string {
	if nearest := suggest.Nearest(word, candidates); nearest != "" {
		return "did you mean `" + nearest + "`?"
	}
	return otherwise
}

func below(address, step string) string { return address + "\x00" + step }

// keyLines maps the address of each key and list item to its line, which decoding does not keep.
func keyLines(data []byte) map[string]int {
	var index lineIndex
	index.lines = map[string]int{}
	index.parser.Reset(data)
	table, counts := "", map[string]int{}
	for index.parser.NextExpression() {
		node := index.parser.Expression()
		if node.Kind == unstable.KeyValue {
			index.add(table, node)
			continue
		}
		table = ""
		for keys := node.Key(); keys.Next(); {
			table = index.note(below(table, string(keys.Node().Data)), keys.Node())
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				counts[table]++
			}
			if count := counts[table]; count > 0 {
				table = index.note(below(table, strconv.Itoa(count-1)), keys.Node())
			}
		}
	}
	return index.lines
}

type lineIndex struct {
	parser unstable.Parser
	lines  map[string]int
}

func (x *lineIndex) note(address string, node *unstable.Node) string {
	if x.lines[address] == 0 && node.Raw.Length > 0 {
		x.lines[address] = x.parser.Shape(node.Raw).Start.Line
	}
	return address
}

func (x *lineIndex) add(address string, node *unstable.Node) {
	switch node.Kind {
	case unstable.KeyValue:
		for keys := node.Key(); keys.Next(); {
			address = x.note(below(address, string(keys.Node().Data)), keys.Node())
		}
		x.add(address, node.Value())
	case unstable.InlineTable:
		for children := node.Children(); children.Next(); {
			x.add(address, children.Node())
		}
	case unstable.Array:
		for i, children := 0, node.Children(); children.Next(); i++ {
			x.add(x.note(below(address, strconv.Itoa(i)), children.Node()), children.Node())
		}
	}
}
