package project

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/parallel"
	"gdnetlint/tscn"
)

// uidTable maps uid:// references to res:// paths.
type uidTable map[string]string

// uidTables has a table for each stage, the cheapest first. The first that has a uid decides, so later ones are seldom read.
type uidTables [allStages]lazy.Value[uidTable]

// The number of stages after which the table has what scenes tell, and everything.
const (
	firstStageOnly = 1
	allStages      = 3
)

func (p *Project) resolveUID(uid string, stageCount int) string {
	res, _ := p.findUID(uid, stageCount)
	return res
}

// findUID returns "" and true for a uid that several files share.
func (p *Project) findUID(uid string, stageCount int) (res string, known bool) {
	stages := [allStages]func() uidTable{p.readSceneUIDs, p.readSidecarUIDs, p.readResourceUIDs}
	for stage := 0; stage < stageCount && !known; stage++ {
		res, known = p.uids[stage].Get(stages[stage])[uid]
	}
	return res, known
}

func (p *Project) readSceneUIDs() uidTable {
	uids := uidTable{}
	for _, scene := range p.Scenes {
		uids.addOwn(scene.Res, scene.Sections)
	}
	p.trustReferences(uids)
	return uids
}

func (p *Project) readResourceUIDs() uidTable {
	p.AwaitResources()
	uids := uidTable{}
	for res, resource := range p.tres.byRes {
		header, _, _ := strings.Cut(resource.file.Text, "]")
		uids.addOwn(res, tscn.Parse(header+"]"))
	}
	return uids
}

func (t uidTable) addOwn(res string, file *tscn.File) {
	if len(file.Sections) > 0 {
		t.add(file.Sections[0].Attr("uid").Text, res)
	}
}

// resolveAutoload reads as few .uid files as it can. The scripts that are named like the autoload
// come before the scenes' word, since a scene can keep the old path of a script that has moved.
func (p *Project) resolveAutoload(name, reference string) string {
	if !strings.HasPrefix(reference, "uid://") {
		return p.Resolve(reference, "")
	}
	plain := func(name string) string { return strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "_", "") }
	namesakes := slices.DeleteFunc(slices.Clone(p.Scripts), func(script *Script) bool {
		return !strings.EqualFold(plain(path.Base(script.Res)), plain(name)) || strings.Contains(script.Res, "::")
	})
	if res := p.onlyScriptWith(reference, namesakes); res != "" {
		return res
	}
	if res := p.resolveUID(reference, firstStageOnly); res != "" {
		return res
	}
	return p.onlyScriptWith(reference, p.nodeScripts())
}

// onlyScriptWith returns the one script whose .uid file holds a uid, or "".
func (p *Project) onlyScriptWith(uid string, scripts []*Script) string {
	uids := parallel.Map(scripts, func(script *Script) string { return p.sidecarUID(script.File.Path + ".uid") })
	if index := slices.Index(uids, uid); index >= 0 && !slices.Contains(uids[index+1:], uid) {
		return scripts[index].Res
	}
	return ""
}

// nodeScripts returns the script files, less those that by their class names extend no Node.
func (p *Project) nodeScripts() []*Script {
	bases := map[string]string{}
	for _, script := range p.Scripts {
		if names := lineageNames(script); names.own != "" {
			bases[names.own] = names.base
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Scripts), func(script *Script) bool {
		const mostBases = 8 // It also ends a cycle.
		base := lineageNames(script).base
		for i := 0; i < mostBases && bases[base] != ""; i++ {
			base = bases[base]
		}
		return base != "Object" && engine.IsClass(base) && !engine.Inherits(base, "Node") || strings.Contains(script.Res, "::")
	})
}

// classNames holds a script's class_name and the name that it extends. Each is "" if there is none.
type classNames struct{ own, base string }

func lineageNames(script *Script) (names classNames) {
	class := script.Syntax.Class
	if class.Name != nil {
		names.own = class.Name.Name
	}
	switch extends := class.Extends; {
	case extends == nil && len(script.Syntax.Errors) == 0:
		names.base = "RefCounted"
	case extends != nil && extends.Path == nil && len(extends.Names) == 1:
		names.base = extends.Names[0].Name
	}
	return names
}

// sidecarUID returns "" for a file that cannot be read, which leaves its uid unknown.
func (p *Project) sidecarUID(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(p.document(name).file.Text, BOM))
}

// readSidecarUIDs reads the .uid files beside scripts.
func (p *Project) readSidecarUIDs() uidTable {
	uids := uidTable{}
	var names []string
	for _, name := range p.paths {
		if endsWith(name, ".gd.uid") || endsWith(name, ".cs.uid") {
			names = append(names, name)
		}
	}
	for i, uid := range parallel.Map(names, p.sidecarUID) {
		if res := p.Res(strings.TrimSuffix(names[i], ".uid")); p.Exists(res) {
			uids.add(uid, res)
		}
	}
	return uids
}

// trustReferences takes the scenes' word for the uids of the files that they refer to.
// That spares reading the .uid files, which teams also often leave out of version control.
func (p *Project) trustReferences(uids uidTable) {
	for _, scene := range p.Scenes {
		for _, section := range scene.Sections.Sections {
			if section.Name != "ext_resource" {
				continue
			}
			uid, res := section.Attr("uid").Text, section.Attr("path").Text
			if _, known := uids[uid]; !known && (p.scripts[res] != nil || !isSource(res) || !endsWith(res, ".tscn") && p.Exists(res)) {
				uids.add(uid, res)
			}
		}
	}
}

// add records a uid. One that copied files share names nothing for certain.
func (t uidTable) add(uid, res string) {
	if other, taken := t[uid]; taken && other != res {
		res = ""
	}
	if uid != "" {
		t[uid] = res
	}
}
