package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	candidates := []string{"check", "explain", "json", "fire", "hire", "größe", "sender-after-await", "id"}
	reversed := slices.Clone(candidates)
	slices.Reverse(reversed)
	for word, want := range map[string]string{
		"check":              "check",
		"chekc":              "check",
		"explan":             "explain",
		"jsn":                "json",
		"JSON":               "json",
		"wire":               "fire",
		"hire":               "hire",
		"gröse":              "größe",
		"sender_after_await": "sender-after-await",
		"sender":             "",
		"yaml":               "",
		"ip":                 "",
		"":                   "",
	} {
		for _, list := range [][]string{candidates, reversed} {
			if got := Nearest(word, list); got != want {
				t.Errorf("Nearest(%q, %q) = %q, want %q", word, list, got, want)
			}
		}
	}
}
