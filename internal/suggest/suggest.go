// Package suggest finds the word that a user most likely meant.
package suggest

import "strings"

// Nearest returns the candidate that word is most likely a misspelling of, or ""
// if none is near. Case is ignored, and a tie goes to the first in sorted order.
func Nearest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	// With more than one slip in three letters, it is probably another word.
	best, limit := "", min(len(typed)/3, 3)
	for _, candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > limit {
			continue
		}
		if slips := distance(typed, meant); slips < limit || slips == limit && (best == "" || candidate < best) {
			best, limit = candidate, slips
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replaced := above[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
