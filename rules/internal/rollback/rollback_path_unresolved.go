package rollback

import (
	"fmt"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/suggest"
	"gdnetlint/rules/internal/rule"
)

func rollbackPathUnresolved() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rollback-path-unresolved", Topic: rule.TopicRollback, Severity: finding.Error,
		Summary: "A path in the list of a netfox node names no node or no property",
		Harm: "netfox keeps its paths as plain strings, so the editor does not follow a rename. With a misspelt input, a client moves on its own screen " +
			"and never on the server, and nothing is printed. State with a bad path is neither sent nor rewound. A path is the node's, from `root`, " +
			"then a colon and the property: `Machine/Jump:ticks_left`. For a `TickInterpolator`, where only the smoothing is lost, it is a warning.",
		Quiet: "A native class or `_get` may supply the property; an inheriting or instancing scene supplies it; code adds the node or replaces the list; " +
			"the `root` is not known.",
		CSharp: rule.CSharp{Differs: "Only the lists in scenes are read."},
		Example: rule.Example{
			Shared: padScript + playerScript(givesPad, walks),
			Bad:    playerScene(listsPosition, `"Pad:psuh"`),
			Good:   playerScene(listsPosition, listsPush),
		},
	}, checkRollbackPathUnresolved, model.Ops)
}

func checkRollbackPathUnresolved(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.AddonSynchronizers() {
		for _, list := range sync.Kind.Lists {
			for _, entry := range sync.Properties(list.Role) {
				if entry.Gap == nil || seen[entry.At] {
					continue
				}
				seen[entry.At] = true
				fault, help := explainGap(entry)
				r := p.Report(entry.At, "%s has %s in `%s`, but %s, so %s", sync.Label(), rule.Code(entry.Path), list.Name, fault, lostWith(list.Role)).
					On(sync.Node).Help("%s", help)
				if list.Role == api.Interpolates {
					r.Severity(finding.Warning)
				}
			}
		}
	}
}

func explainGap(entry *netops.Replicated) (fault, help string) {
	gap := entry.Gap
	help = "correct the path or remove it from the list"
	if nearest := suggest.Nearest(gap.Name, gap.Known); nearest != "" {
		help = "did you mean `" + nearest + "`? If not, " + help
	}
	switch {
	case gap.Kind == netops.NoColon:
		return "the path names no property", "put a colon before the property's name, as in `:position`"
	case gap.Kind == netops.NoNode:
		return fmt.Sprintf("`%s` has no child `%s`", gap.Owner, gap.Name), help
	case gap.Kind == netops.NoAccess:
		return fmt.Sprintf("the engine cannot both read and write `%s`", gap.Name), "list a writable member of a type that Godot knows"
	case entry.Node != nil && entry.Node.Child(gap.Name) != nil && strings.HasPrefix(entry.Name, gap.Name+":"):
		help = "a slash leads to a child: `" + strings.TrimPrefix(strings.Replace(entry.Path, ":", "/", 1), "/") + "`"
	}
	return fmt.Sprintf("`%s` has no property `%s`", gap.Owner, gap.Name), help
}

func lostWith(role api.ListRole) string {
	switch {
	case role&api.SendsInput != 0:
		return "that input never reaches the server"
	case role&api.Rewinds != 0:
		return "that state is never rewound"
	case role&api.SendsState != 0:
		return "that value is never sent"
	}
	return "that value is never smoothed"
}
