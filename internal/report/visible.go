package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commandLead and a bracket start a command for GitHub's runner, anywhere in a line.
const commandLead = "##"

// Visible spells out the characters that a terminal or a CI runner would obey, reorder or hide,
// so that text from users' files cannot forge or disguise output.
func Visible(text string) string { return visibleAfter("", text) }

// visibleAfter is [Visible] for text that is printed right after other text.
func visibleAfter(printed, text string) string {
	var out strings.Builder
	out.WriteString(printed)
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		switch {
		case char == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case ' ' <= char && char <= '~' && char != '[':
			out.WriteByte(text[0])
		case unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp), char == '\u200B', char == '\uFEFF',
			char == '[' && strings.HasSuffix(out.String(), commandLead):
			fmt.Fprintf(&out, "<%U>", char)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()[len(printed):]
}
