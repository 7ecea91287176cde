package project

import (
	"strings"

	"gdnetlint/internal/parallel"
)

// uidTable maps uid:// references to res:// paths. It is filled in two stages, on demand.
type uidTable struct {
	paths        map[string]string
	readSidecars bool
}

func (p *Project) resolveUID(uid string) string {
	if p.uids.paths == nil {
		p.uids.paths = map[string]string{}
		for _, name := range p.paths {
			if !isSource(name) {
				continue
			}
			if resource := p.resources[p.Res(name)]; resource != nil && len(resource.Sections.Sections) > 0 {
				p.uids.add(resource.Sections.Sections[0].Attr("uid").Text, resource.Res)
			}
		}
		p.trustReferences()
	}
	if _, known := p.uids.paths[uid]; !known && !p.uids.readSidecars {
		p.uids.readSidecars = true
		p.readSidecarUIDs()
	}
	return p.uids.paths[uid]
}

// readSidecarUIDs reads the .uid files beside scripts.
func (p *Project) readSidecarUIDs() {
	var names []string
	for _, name := range p.paths {
		if strings.HasSuffix(name, ".gd.uid") || strings.HasSuffix(name, ".cs.uid") {
			names = append(names, name)
		}
	}
	uids := parallel.Map(names, func(name string) string {
		text := p.cache.document(p.fsys, name).file.Text // An unreadable one leaves its uid unknown.
		return strings.TrimSpace(strings.TrimPrefix(text, BOM))
	})
	for i, uid := range uids {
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
			if _, known := p.uids.paths[uid]; !known && (!isSource(res) || p.scripts[res] != nil) {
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
