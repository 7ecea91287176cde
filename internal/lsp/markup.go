package lsp

import (
	"slices"
	"strings"
)

// markup is the format of a hover's text.
type markup string

const (
	markdown  markup = "markdown"
	plainText markup = "plaintext"
)

// chooseMarkup takes the format that the client lists first, and Markdown if it lists none.
func chooseMarkup(offered []markup) markup {
	if i := slices.IndexFunc(offered, func(m markup) bool { return m == markdown || m == plainText }); i >= 0 {
		return offered[i]
	}
	return markdown
}

func (m markup) strong(word string) string {
	if m == plainText {
		return word
	}
	return "**" + word + "**"
}

// sentence shows text in which the user's own stands between backticks. No part of it is read as Markdown.
func (m markup) sentence(text string) string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = m.code(part)
		} else if m == markdown {
			parts[i] = escapeMarkdown.Replace(part)
		}
	}
	return strings.Join(parts, "")
}

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`, "~", `\~`, "\n", " ", "\r", " ")

// code keeps a user's text on one line, and from being read as Markdown.
func (m markup) code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if m == plainText {
		return text
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
