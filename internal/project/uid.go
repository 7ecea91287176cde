package project

import (
	"path"
	"strings"

	"gdnetlint/internal/parallel"
)

// uidTable maps uid:// references to res:// paths. It is filled in stages, the cheapest first, only as far as a question needs.
type uidTable struct {
	paths map[string]string
	stage int
}

// The number of stages after which the table has every scene and script, and every .tres too.
const (
	codeStages = 2
	allStages  = 3
)

func (p *Project) resolveUID(uid string, stageCount int) string {
	stages := [allStages]func(){p.readSceneUIDs, p.readSidecarUIDs, p.readResourceUIDs}
	for ; p.uids.stage < stageCount; p.uids.stage++ {
		if _, known := p.uids.paths[uid]; known {
			break
		}
		stages[p.uids.stage]()
	}
	return p.uids.paths[uid]
}

func (p *Project) readSceneUIDs() {
	p.uids.paths = map[string]string{}
	for _, scene := range p.Scenes {
		p.uids.addOwn(scene)
	}
	p.trustReferences()
}

func (p *Project) readResourceUIDs() {
	for _, res := range p.FilesEnding(".tres") {
		p.uids.addOwn(p.Resource(res))
	}
}

func (t *uidTable) addOwn(file *Scene) {
	if file != nil && len(file.Sections.Sections) > 0 {
		t.add(file.Sections.Sections[0].Attr("uid").Text, file.Res)
	}
}

// resolveAutoload first tries the scripts that are named like the autoload, which spares reading every .uid file.
func (p *Project) resolveAutoload(name, reference string) string {
	if strings.HasPrefix(reference, "uid://") {
		for _, script := range p.Scripts {
			if strings.EqualFold(strings.ReplaceAll(strings.TrimSuffix(path.Base(script.Res), ".gd"), "_", ""), strings.ReplaceAll(name, "_", "")) &&
				p.Exists(script.Res+".uid") && p.sidecarUID(script.File.Path+".uid") == reference {
				return script.Res
			}
		}
		return p.resolveUID(reference, codeStages)
	}
	return p.Resolve(reference, "")
}

// sidecarUID returns "" for a file that cannot be read, which leaves its uid unknown.
func (p *Project) sidecarUID(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(p.document(name).file.Text, BOM))
}

// readSidecarUIDs reads the .uid files beside scripts.
func (p *Project) readSidecarUIDs() {
	var names []string
	for _, name := range p.paths {
		if strings.HasSuffix(name, ".gd.uid") || strings.HasSuffix(name, ".cs.uid") {
			names = append(names, name)
		}
	}
	for i, uid := range parallel.Map(names, p.sidecarUID) {
		if res := p.Res(strings.TrimSuffix(names[i], ".uid")); p.Exists(res) {
			p.uids.add(uid, res)
		}
	}
}

// trustReferences takes the scenes' word for the uids of the files that they refer to.
// That spares reading the .uid files, which teams also often leave out of version control.
func (p *Project) trustReferences() {
	for _, scene := range p.Scenes {
		for _, section := range scene.Sections.Sections {
			if section.Name != "ext_resource" {
				continue
			}
			uid, res := section.Attr("uid").Text, section.Attr("path").Text
			if _, known := p.uids.paths[uid]; !known && (!isSource(res) || p.scripts[res] != nil || path.Ext(res) == ".tres" && p.Exists(res)) {
				p.uids.add(uid, res)
			}
		}
	}
}

// add records a uid. One that copied files share names nothing for certain.
func (t *uidTable) add(uid, res string) {
	if other, taken := t.paths[uid]; taken && other != res {
		res = ""
	}
	if uid != "" {
		t.paths[uid] = res
	}
}
