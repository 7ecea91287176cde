package trail

import (
	"slices"
	"strings"

	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

const keyPrefix = "KEY_"

func namesActions(call *resolve.Call) bool {
	return strings.HasPrefix(call.Name, "is_action") || strings.HasPrefix(call.Name, "get_action_") || call.Name == "get_axis" || call.Name == "get_vector"
}

func actionsIn(call *resolve.Call) []string {
	var actions []string
	for i := range call.Args {
		actions = append(actions, call.Arg(i).Texts...)
	}
	return actions
}

// inputsOf returns the actions and keys that the game's own scripts ask for, and all of its actions if one is chosen at run time.
func inputsOf(game *model.Game) []string {
	var actions, keys []string
	computed := false
	for _, class := range game.Scripts {
		if export.InAddon(class) {
			continue
		}
		parser.Walk(class.Syntax.Class, func(node parser.Node) bool {
			if name, isName := node.(*parser.Ident); isName && strings.HasPrefix(name.Name, keyPrefix) {
				add(&keys, name.Name)
			}
			return true
		})
	}
	for _, fn := range game.Funcs {
		for _, call := range fn.Calls {
			if namesActions(call) && len(call.Args) > 0 && !flow.IsTestOrEditorCode(fn) && !export.InAddon(fn.Class.Script) {
				add(&actions, actionsIn(call)...)
				computed = computed || len(call.Arg(0).Texts) == 0
			}
		}
	}
	if section := game.Settings.Section("input"); computed && section != nil {
		for _, action := range section.Props {
			add(&actions, action.Key)
		}
	}
	return slices.Concat(actions, keys)
}
