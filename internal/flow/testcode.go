package flow

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// IsTestOrEditorCode reports whether a function is no part of the running game: it is a unit test, or it runs in the editor.
func IsTestOrEditorCode(fn *resolve.Func) bool {
	for class := fn.Class; class != nil; class = class.Outer {
		if class.Base == nil && class.Native != "" {
			continue // The class table has none of the editor's classes.
		}
		for base := range class.Lineage() {
			if extends := base.Syntax.Extends; extends != nil && len(extends.Names) > 0 && isTestOrEditorBase(extends.Names[0].Name) {
				return true
			}
		}
	}
	if res := fn.Class.Script.Res; !strings.Contains(res, "/test") && !strings.Contains(res, "/Test") {
		return false
	}
	res := strings.ToLower(fn.Class.Script.Res)
	inTests := strings.Contains(res, "/test/") || strings.Contains(res, "/tests/")
	return inTests && (fn.Class.Native == "SceneTree" || fn.Class.Native == "" || HasTestCases(fn.Class))
}

func isTestOrEditorBase(name string) bool {
	return name == "GutTest" || name == "GdUnitTestSuite" || name == "VestTest" || strings.HasPrefix(name, "Editor") && strings.HasSuffix(name, "Plugin") || name == "EditorScript"
}

// HasTestCases reports whether a class has a method such as `test_join`.
func HasTestCases(class *resolve.Class) bool {
	return slices.ContainsFunc(class.Methods, func(fn *resolve.Func) bool { return strings.HasPrefix(strings.TrimPrefix(fn.Name, "_"), "test_") })
}
