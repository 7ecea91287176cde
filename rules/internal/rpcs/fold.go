package rpcs

import (
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

// folds holds a rule's findings by their causes, so that a repeat becomes a related place of the first.
type folds map[any]rule.Report

// repeat reports whether one of the causes has a finding. If so, it adds the place to it, and the other causes too.
func (f folds) repeat(at project.Location, says string, causes ...any) bool {
	for _, cause := range causes {
		if first, found := f[cause]; found {
			f.add(first.Related(at, "%s", says), causes...)
			return true
		}
	}
	return false
}

func (f folds) add(found rule.Report, causes ...any) {
	for _, cause := range causes {
		if _, taken := f[cause]; !taken {
			f[cause] = found
		}
	}
}
