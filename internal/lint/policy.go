package lint

import (
	"io/fs"
	"slices"
	"strings"

	"gdnetlint/internal/config"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// runs says whether a rule can report anything in a group.
func (w *Workspace) runs(rule string, group []*model.Game) bool {
	if awaitsPort(rule, group) {
		return false
	}
	return slices.Contains(w.options.Only, rule) ||
		slices.ContainsFunc(group, func(game *model.Game) bool { return !w.options.Config.OffThroughout(rule, game.Root) })
}

// awaitsPort says whether a rule cannot judge a group, since a project in it is still to be ported.
func awaitsPort(rule string, group []*model.Game) bool {
	return rule != "godot3-name" && slices.ContainsFunc(group, unported)
}

func unported(game *model.Game) bool { return game.Settings.Version().Major == 3 }

// isOff says whether the configuration or the profile turns a rule off in a file, and the command line lets it.
func (w *Workspace) isOff(rule, name string, group []*model.Game) bool {
	if slices.Contains(w.options.Only, rule) {
		return false
	}
	if level := w.options.Config.Level(rule, fileIn(name, group)); level != "" {
		return level == config.Off
	}
	owner := ownerOf(name, group)
	return owner != nil && !w.ruleNamed(rule).Profiles.Runs(owner.Profile)
}

// ruleNamed returns an empty record for a rule that is not in the run.
func (w *Workspace) ruleNamed(name string) *rules.Rule {
	if index := slices.IndexFunc(w.options.Rules, func(rule *rules.Rule) bool { return rule.Name == name }); index >= 0 {
		return w.options.Rules[index]
	}
	return &rules.Rule{}
}

// asksFor says whether a finding is of a rule and in a path that the user chose. One between two projects concerns both.
func (w *Workspace) asksFor(found finding.Finding, group []*model.Game) bool {
	file := fileIn(found.At.File.Path, group)
	if w.isOff(found.Rule, file.Path, group) {
		return false
	}
	owner := ownerOf(file.Path, group)
	if source := csharpFileAt(owner, found.At); source != nil && source.Generated {
		return false
	}
	return w.selected(file.Path) || slices.ContainsFunc(found.Related, func(related finding.Related) bool {
		other := ownerOf(related.At.File.Path, group)
		return other != nil && other != owner && w.selected(related.At.File.Path)
	})
}

// syntaxRule reports the files that could not be read in full.
const syntaxRule = "syntax-error"

// comparesPartners reports whether a rule needs both the server's project and the client's.
func comparesPartners(rule string) bool {
	return rule == "rpc-set-mismatch" || rule == "rpc-node-missing" || rule == "engine-version-mismatch"
}

// skips says whether a rule's silence in a file shows nothing: the file is an addon's or was not read, or the profile lacks the rule.
func (w *Workspace) skips(name, rule string) bool {
	if _, err := fs.Stat(w.options.FS, name); err != nil {
		return false
	}
	file := fileIn(name, w.Checked)
	return w.hidesAddon(file) || !w.options.Config.Excludes(file) && w.unread(name, rule) || w.options.Config.Level(rule, file) == "" && w.isOff(rule, name, w.Checked)
}

// unread says whether a rule lacked what it needs to judge a file.
func (w *Workspace) unread(name, rule string) bool {
	owner := ownerOf(name, w.Checked)
	if slices.ContainsFunc(w.godot3, func(root string) bool {
		return project.Within(name, root) && (owner == nil || project.Within(root, owner.Root))
	}) {
		return true
	}
	groups := model.Groups(w.Checked)
	index := slices.IndexFunc(groups, func(group []*model.Game) bool { return slices.Contains(group, owner) })
	if index < 0 {
		return false
	}
	group := groups[index]
	return awaitsPort(rule, group) || rule != syntaxRule && !readInFull(group) || comparesPartners(rule) && owner.Pairing.LacksPartner()
}

func (w *Workspace) hidesAddon(file config.File) bool {
	return !w.options.Addons && strings.HasPrefix(file.InProject, "addons/") && !w.options.Config.RestoresAddon(file)
}

func (w *Workspace) hides(file config.File) bool {
	return w.options.Config.Excludes(file) || w.hidesAddon(file)
}

// setSeverity lets the configuration decide, then the profile, then whether the place ever runs.
func (w *Workspace) setSeverity(found *finding.Finding, group []*model.Game) {
	owner := ownerOf(found.At.File.Path, group)
	if chosen, ok := finding.ParseSeverity(w.options.Config.Level(found.Rule, fileIn(found.At.File.Path, group))); ok {
		found.Severity = chosen
	} else if owner != nil && w.ruleNamed(found.Rule).Profiles.Softens(owner) {
		found.Severity = finding.Note
	} else {
		w.demoteUnused(found, owner)
	}
}

func (w *Workspace) selected(name string) bool {
	return slices.ContainsFunc(w.options.Paths, func(dir string) bool { return project.Within(name, dir) })
}

func fileIn(name string, group []*model.Game) config.File {
	file := config.File{Path: name}
	if owner := ownerOf(name, group); owner != nil {
		file.InProject = strings.TrimPrefix(owner.Res(name), "res://")
	}
	return file
}
