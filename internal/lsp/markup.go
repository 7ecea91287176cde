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
