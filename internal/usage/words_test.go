package usage

import (
	"slices"
	"testing"
)

func TestTheIndexOfWordsMissesNoTextThatHasAName(t *testing.T) {
	texts := []text{
		{source: `load("res://levels/old cave.tscn")`},
		{source: `script/source = "func f():\n\tgreet()"`},
		{source: "greeting + größe"},
		{source: `"uid://b1x" \`},
	}
	index := indexWords(texts)
	for name, want := range map[string]int{"old cave.tscn": 0, "greet": 1, "größe": 2, "uid://b1x": 3} {
		if len(texts[want].find(name)) == 0 {
			t.Errorf("text %d does not have %q", want, name)
		}
		for word := range wordsIn(name) {
			if !slices.Equal(index[word], []int{want}) {
				t.Errorf("%q of %q is indexed in texts %v, want %d", word, name, index[word], want)
			}
		}
	}
}
