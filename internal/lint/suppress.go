package lint

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/project"
	"gdnetlint/internal/suggest"
	"gdnetlint/rules"
	"gdnetlint/tscn"
)

const ignoreProperty = "metadata/gdnetlint_ignore"

// suppression is one rule named by a comment or by a node's metadata.
type suppression struct {
	// rule is "" if the directive is malformed; usage then says how to write it.
	rule, usage string
	at          project.Location
	// scope is where the findings that it hides start.
	scope project.Location
	// node is set for metadata.
	node *project.Decl
	used bool
}

func suppressionsIn(group []*model.Game) []*suppression {
	var all []*suppression
	for _, game := range group {
		for _, script := range game.Scripts {
			all = append(all, commentSuppressions(script)...)
		}
		for _, file := range game.CSharpSources {
			all = append(all, csharpSuppressions(file)...)
		}
		for _, scene := range game.Scenes {
			for _, decl := range scene.Decls {
				all = append(all, metadataSuppressions(decl)...)
			}
		}
	}
	return all
}

func metadataSuppressions(decl *project.Decl) []*suppression {
	if decl.Section == nil {
		return nil
	}
	property := decl.Section.Property(ignoreProperty)
	if property == nil {
		return nil
	}
	texts := []string{property.Value.Text}
	if property.Value.Kind != tscn.String {
		texts = property.Value.Strings()
	}
	var names []string
	for _, text := range texts {
		names = append(names, ruleNames(text)...)
	}
	return expand(names, suppression{
		usage: "set `gdnetlint_ignore` to a rule's name, or to an array of names",
		at:    decl.Scene.Locate(property.Span),
		scope: sectionOf(decl),
		node:  decl,
	})
}

// sectionOf returns a node's heading and properties.
func sectionOf(decl *project.Decl) project.Location {
	span := decl.Section.Span
	if props := decl.Section.Props; len(props) > 0 {
		span.End = props[len(props)-1].End
	}
	return decl.Scene.Locate(span)
}

// ruleNames reads "RULE[, RULE] -- reason". What is not one word comes back as "".
func ruleNames(text string) []string {
	text, _, _ = strings.Cut(text, "--")
	names := strings.Split(text, ",")
	for i, name := range names {
		names[i] = ""
		if words := strings.Fields(name); len(words) == 1 {
			names[i] = words[0]
		}
	}
	return names
}

// expand returns a copy of a directive for each rule that it names, or a malformed one if it names none.
func expand(names []string, directive suppression) []*suppression {
	if len(names) == 0 {
		return []*suppression{&directive}
	}
	var all []*suppression
	for _, name := range names {
		one := directive
		one.rule = name
		all = append(all, &one)
	}
	return all
}

// suppress removes the findings that are suppressed, and marks the suppressions that did it.
func suppress(findings []finding.Finding, suppressions []*suppression, group []*model.Game) []finding.Finding {
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		hidden := false
		for _, s := range suppressions {
			if s.rule == found.Rule && s.covers(found, group) {
				s.used, hidden = true, true
			}
		}
		return hidden
	})
}

func (s *suppression) covers(found finding.Finding, group []*model.Game) bool {
	name := found.At.File.Path
	if name == s.scope.File.Path && holds(s.scope, found.At) {
		return true
	}
	owner := ownerOf(name, group)
	if s.node == nil || found.Node == "" || owner == nil {
		return false
	}
	scene := owner.Scene(owner.Res(name))
	if scene == nil || scene.Root() == nil {
		return false
	}
	// As in Godot, a node keeps its metadata in the scenes that instance or inherit it.
	node := scene.Root().Find(found.Node)
	return node != nil && slices.Contains(node.Layers, s.node)
}

// unused returns the findings of unused-suppression. finished holds the rules that ran to their end.
func (w *Workspace) unused(rule *rules.Rule, suppressions []*suppression, finished []string, group []*model.Game) []finding.Finding {
	if len(suppressions) == 0 {
		return nil
	}
	known := playrules.Names()
	for _, other := range rules.All() {
		known = append(known, other.Name)
	}
	var findings []finding.Finding
	for _, s := range suppressions {
		found := finding.Finding{Rule: rule.Name, Severity: rule.Severity, At: s.at}
		if s.node != nil {
			found.Node = s.node.Path
		}
		switch name := s.at.File.Path; {
		case s.used:
			continue
		case s.rule == "":
			found.Message, found.Help = "this suppression is malformed, so it hides nothing", s.usage
		case !slices.Contains(known, s.rule):
			found.Message, found.Help = fmt.Sprintf("there is no rule `%s`, so this suppression hides nothing", s.rule), "`gdnetlint rules` lists the names"
			if nearest := suggest.Nearest(s.rule, known); nearest != "" {
				found.Help = fmt.Sprintf("did you mean `%s`?", nearest)
			}
		case slices.Contains(finished, s.rule) && w.judges(s.rule, name, group) && readInFull(group):
			found.Message = fmt.Sprintf("`%s` finds nothing here, so this suppression can only hide a later mistake", s.rule)
			found.Help = fmt.Sprintf("remove the suppression of `%s`, or move it to the finding that it is meant for", s.rule)
		default:
			continue
		}
		findings = append(findings, found)
	}
	return findings
}

// judges says whether a rule's silence in a file shows that a suppression of it is not needed.
func (w *Workspace) judges(rule, name string, group []*model.Game) bool {
	owner := ownerOf(name, group)
	return owner != nil && !w.isOff(rule, name, group) && w.ruleNamed(rule).Profiles.InFull(owner.Profile)
}

// readInFull reports whether no file of a group is broken. A typo in one can silence a finding in any other.
func readInFull(group []*model.Game) bool {
	return !slices.ContainsFunc(group, func(game *model.Game) bool { return len(game.Problems()) > 0 })
}
