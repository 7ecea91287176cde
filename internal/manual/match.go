package manual

import (
	"regexp"
	"slices"
	"strings"

	"gdnetlint/rules"
)

// placeholder matches a word in capitals, which in a rule's record stands for a name or a number.
var placeholder = regexp.MustCompile(`\b[A-Z]+\b`)

// literalCapitals are the words in capitals that Godot prints as they are.
var literalCapitals = []string{"RPC", "MTU", "TLS"}

// shortestExcerpt is the least of a message that identifies it.
const shortestExcerpt = 16

// Prints reports whether text holds one of a rule's messages, with names and numbers filled in.
func Prints(message, text string) bool {
	message = normalize(message)
	var pattern strings.Builder
	from := 0
	for _, word := range placeholder.FindAllStringIndex(message, -1) {
		name := message[word[0]:word[1]]
		if slices.Contains(literalCapitals, name) {
			continue
		}
		pattern.WriteString(regexp.QuoteMeta(message[from:word[0]]) + ".*?")
		from = word[1]
	}
	pattern.WriteString(regexp.QuoteMeta(strings.TrimSuffix(message[from:], ".")))
	return regexp.MustCompile("(?i)" + pattern.String()).MatchString(normalize(text))
}

// Causes returns the rules behind a message pasted from Godot's console, whole or in part.
func Causes(all []*rules.Rule, text string) []*rules.Rule {
	excerpt := strings.ToLower(strings.TrimSuffix(normalize(text), "."))
	return slices.DeleteFunc(slices.Clone(all), func(rule *rules.Rule) bool {
		return !slices.ContainsFunc(rule.Messages(), func(message string) bool {
			return Prints(message, text) || len(excerpt) >= shortestExcerpt && strings.Contains(strings.ToLower(normalize(message)), excerpt) ||
				slices.ContainsFunc(sentences(message), func(sentence string) bool { return Prints(sentence, text) })
		})
	})
}

// sentences returns the first sentence of a long message, which is often all that people copy.
func sentences(message string) []string {
	first, _, several := strings.Cut(message, ". ")
	if !several || len(placeholder.ReplaceAllString(first, "")) < shortestExcerpt || strings.HasPrefix(first, "Invalid") {
		return nil
	}
	return []string{first}
}

// normalize drops quotes, which a shell eats, and line breaks, which a console adds.
func normalize(text string) string {
	return strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "'", "", "`", "", "“", "", "”", "").Replace(text)), " ")
}
