package runs

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func takesInput(fn *resolve.Func) bool {
	return slices.Contains([]string{"_input", "_unhandled_input", "_unhandled_key_input", "_shortcut_input", "_gui_input", "_input_event"}, fn.Name)
}

// ReadsInput reports whether an expression asks about the local player's input.
func ReadsInput(fn *resolve.Func, expr parser.Expr) bool {
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		value := part.Value()
		return value.Name == "Input" || value.Is("InputEvent") || takesInput(fn) && len(fn.Params) > 0 && fn.Variable(part.Syntax) == fn.Params[0]
	})
}
