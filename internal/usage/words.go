package usage

import (
	"iter"
	"slices"
	"strings"
)

// fewScans is how often the texts can be searched in the time that it takes to index their words.
const fewScans = 128

// textsWith returns, in order, the texts in which [text.find] may find one of the names.
func (g *Game) textsWith(names ...string) []text {
	all := g.allTexts()
	if g.scans.Add(1) <= fewScans {
		return all
	}
	index := g.words.Get(func() map[string][]int { return indexWords(all) })
	var positions []int
	for _, name := range names {
		words := slices.Collect(wordsIn(name))
		if len(words) == 0 {
			return all
		}
		rarest := slices.MinFunc(words, func(a, b string) int { return len(index[a]) - len(index[b]) })
		positions = append(positions, index[rarest]...)
	}
	slices.Sort(positions)
	var texts []text
	for _, position := range slices.Compact(positions) {
		texts = append(texts, all[position])
	}
	return texts
}

// indexWords returns the positions of the texts that have each word.
func indexWords(texts []text) map[string][]int {
	index := map[string][]int{}
	for position, text := range texts {
		add := func(word string) {
			if known := index[word]; len(known) == 0 || known[len(known)-1] != position {
				index[word] = append(known, position)
			}
		}
		for word := range wordsIn(text.source) {
			add(word)
		}
		// "\tgreet()" in a built-in script
		for _, escaped := range strings.Split(text.source, `\`)[1:] {
			for word := range wordsIn(escaped[min(1, len(escaped)):]) {
				add(word)
				break
			}
		}
	}
	return index
}

func wordsIn(source string) iter.Seq[string] {
	return strings.FieldsFuncSeq(source, func(r rune) bool { return !inWord(r) })
}
