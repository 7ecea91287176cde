package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible spells out the characters that a terminal would obey, reorder or hide,
// so that text from users' files cannot forge or disguise output.
func Visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		switch {
		case char == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp), char == '\u200B', char == '\uFEFF':
			fmt.Fprintf(&out, "<%U>", char)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
