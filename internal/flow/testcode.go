package flow

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// IsTestOrEditorCode reports whether a function is no part of the running game: it is a unit test, or it runs in the editor.
func IsTestOrEditorCode(fn *resolve.Func) bool {
	if fn.Class.IsCSharp() && fn.Class.Script.CSharp.Test {
		return true
	}
	for class := fn.Class; class != nil; class = class.Outer {
		if class.Base == nil && class.Native != "" {
			continue // The class table has none of the editor's classes.
		}
		for base := range class.Lineage() {
			if extends := base.Syntax.Extends; extends != nil && len(extends.Names) > 0 && isTestOrEditorBase(strings.TrimPrefix(extends.Names[0].Name, "?")) {
				return true
			}
		}
	}
	class := fn.Class
	return InTestFolder(class.Script.Res) && (class.Native == "SceneTree" || class.Native == "" || class.IsCSharp() && class.Native == "RefCounted" || HasTestCases(class))
}

// InTestFolder reports whether a file lies in test/ or tests/, or in a .NET test project such as Game.Tests/.
func InTestFolder(res string) bool {
	if !strings.Contains(res, "/test") && !strings.Contains(res, "Test") {
		return false
	}
	lower := strings.ToLower(res)
	return strings.Contains(lower, "/test/") || strings.Contains(lower, "/tests/") || strings.Contains(res, ".Tests/") || strings.Contains(res, ".Test/")
}

func isTestOrEditorBase(name string) bool {
	return name == "GutTest" || name == "GdUnitTestSuite" || name == "VestTest" || strings.HasPrefix(name, "Editor") && strings.HasSuffix(name, "Plugin") || name == "EditorScript"
}

// HasTestCases reports whether a class has a method such as `test_join` or, in C#, `TestJoin`.
func HasTestCases(class *resolve.Class) bool {
	return slices.ContainsFunc(class.Methods, func(fn *resolve.Func) bool {
		return strings.HasPrefix(strings.TrimPrefix(fn.Name, "_"), "test_") || class.IsCSharp() && strings.HasPrefix(fn.Name, "Test")
	})
}
