// Package manual turns the rules' records into documentation: Markdown for
// docs/rules.md, and plain text for the terminal.
package manual

import (
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"gdnetlint/rules"
)

// section is one part of a rule's page. It has prose, messages or files.
type section struct {
	title    string
	prose    string
	messages []string
	files    []txtar.File
}

// accounts returns the parts that every page starts with.
func accounts(rule *rules.Rule) []section {
	return []section{
		{title: "What goes wrong", prose: strings.TrimSpace(rule.Harm)},
		{title: "When it stays quiet", prose: strings.TrimSpace(rule.Quiet)},
	}
}

// sections returns the parts of a rule's page that have something to say.
func sections(rule *rules.Rule) []section {
	files := func(archive string) []txtar.File { return txtar.Parse([]byte(archive)).Files }
	return slices.DeleteFunc(append(accounts(rule), []section{
		{title: "In C#", prose: inCSharp(rule)},
		{title: "Profiles", prose: rule.Profiles.Describe()},
		{title: "Fix", prose: strings.TrimSpace(rule.Fix)},
		{title: "Proof", prose: proof(rule)},
		{title: "What Godot prints", messages: rule.Messages()},
		{title: "Files in both examples", files: files(rule.Example.Shared)},
		{title: "Bad", files: files(rule.Example.Bad)},
		{title: "Good", files: files(rule.Example.Good)},
	}...), func(s section) bool { return s.prose == "" && len(s.messages) == 0 && len(s.files) == 0 })
}

// byTopic groups rules, with the topics in order of their first rule.
func byTopic(all []*rules.Rule) [][]*rules.Rule {
	var groups [][]*rules.Rule
	for _, rule := range all {
		index := slices.IndexFunc(groups, func(group []*rules.Rule) bool { return group[0].Topic == rule.Topic })
		if index < 0 {
			index, groups = len(groups), append(groups, nil)
		}
		groups[index] = append(groups[index], rule)
	}
	return groups
}

// summary returns a rule's line in a list, marked if it depends on the profile.
func summary(rule *rules.Rule) string {
	if rule.Profiles == rules.EveryProfile {
		return rule.Summary
	}
	return rule.Summary + " (" + string(rule.Profiles) + ")"
}

func inCSharp(rule *rules.Rule) string {
	differs := strings.TrimSpace(rule.CSharp.Differs)
	switch {
	case rule.CSharp.Never != "":
		return "It does not apply. " + strings.TrimSpace(rule.CSharp.Never)
	case rule.CSharp.Only:
		return strings.TrimSpace("It applies only to C#. " + differs)
	case differs != "":
		return "It applies. " + differs
	}
	return "It applies as in GDScript."
}

func proof(rule *rules.Rule) string {
	switch {
	case rule.Proved():
		return "Proved: a test shows the harm in a real Godot, and that the advice cures it."
	case rule.Unproved != "":
		return "Not proved against the engine. " + rule.Unproved
	}
	return "Not proved against the engine, since a note is advice."
}
