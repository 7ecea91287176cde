package project

import (
	"io/fs"
	"slices"
	"strings"

	"gdnetlint/tscn"
)

// Unread is what a project holds or refers to that the model does not see.
type Unread struct {
	// BinaryScenes holds res:// paths.
	BinaryScenes []string
	// Ignored holds the res:// paths that are named and exist, but in a folder that Godot does not scan.
	Ignored []string
	// Dangling holds the first reference to each script, scene or replication config that is not there.
	Dangling []Reference
	// Broken holds the files that could not be read in full.
	Broken []Problem
}

// Reference is a place that names another file.
type Reference struct {
	At Location
	// Target is a res:// path, or a uid:// that no file has.
	Target string
	// sought is set for a uid that is known to name no script or text scene, which spares reading every .uid file.
	sought bool
}

// Unread lists what the model does not see of a loaded project. inCode holds the scripts' references to scripts and scenes.
func (p *Project) Unread(inCode ...Reference) Unread {
	unread := Unread{
		BinaryScenes: p.FilesEnding(".scn"),
		Broken:       p.Problems(),
	}
	seen := map[string]bool{}
	for _, reference := range slices.Concat(p.settingReferences(), p.sceneReferences(), inCode) {
		target := reference.Target
		if p.scripts[target] != nil || p.resources[target] != nil || seen[target] {
			continue
		}
		seen[target] = true
		switch unlisted := reference.sought || p.unlisted(target); {
		case unlisted && p.onDisk(target):
			unread.Ignored = append(unread.Ignored, target)
		case unlisted:
			unread.Dangling = append(unread.Dangling, reference)
		case Ext(target) == ".res":
			unread.BinaryScenes = append(unread.BinaryScenes, target)
		}
	}
	return unread
}

// Refer returns a reference that is written in the file at from.
func (p *Project) Refer(at Location, written, from string) Reference {
	if strings.Contains(written, "://") && !strings.HasPrefix(written, "res://") && !strings.HasPrefix(written, "uid://") {
		return Reference{At: at} // Such as user://, which is no part of the project.
	}
	if res := p.Resolve(written, from); res != "" {
		return Reference{At: at, Target: res}
	}
	return Reference{At: at, Target: written}
}

func (p *Project) onDisk(target string) bool {
	inProject, isPath := strings.CutPrefix(target, "res://")
	if !isPath || !fs.ValidPath(inProject) {
		return false
	}
	_, err := fs.Stat(p.fsys, child(p.Root, inProject))
	return err == nil
}

// unlisted reports whether a target may hold netcode, and is none of the project's files.
func (p *Project) unlisted(target string) bool {
	if strings.HasPrefix(target, "uid://") {
		_, shared := p.findUID(target, allStages)
		// A binary scene keeps its uid inside, and is counted already.
		return !shared && len(p.FilesEnding(".scn")) == 0 && !p.importedScene(target)
	}
	switch Ext(target) {
	case ".gd", ".cs", ".tscn", ".scn", ".tres", ".res":
		return !p.Exists(target)
	}
	return false // A model, which holds no netcode.
}

// importedScene reports whether a uid is that of a 3D model.
func (p *Project) importedScene(uid string) bool {
	for _, model := range []string{".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj", ".escn"} {
		if slices.ContainsFunc(p.FilesEnding(model+".import"), func(res string) bool { return strings.Contains(p.ReadText(res), `"`+uid+`"`) }) {
			return true
		}
	}
	return false
}

func (p *Project) settingReferences() (references []Reference) {
	for _, property := range p.Settings.Variants("application", "run/main_scene") {
		references = append(references, p.Refer(p.Settings.Locate(property.Span), property.Value.Text, ""))
	}
	for _, autoload := range p.Autoloads {
		if autoload.Node.opaque && len(autoload.Node.Layers) == 0 {
			references = append(references, p.autoloadReference(autoload))
		}
	}
	return references
}

// autoloadReference returns what an autoload with no script and no scene names.
func (p *Project) autoloadReference(autoload *Autoload) Reference {
	written := strings.TrimPrefix(p.Settings.Section("autoload").Get(autoload.Name).Text, "*")
	if strings.HasPrefix(written, "uid://") && p.CSharpFiles == 0 && len(p.FilesEnding(".scn")) == 0 && p.resolveUID(written, firstStageOnly) == "" {
		return Reference{At: autoload.At, Target: written, sought: true}
	}
	return p.Refer(autoload.At, written, "")
}

func (p *Project) sceneReferences() (references []Reference) {
	for _, scene := range p.Scenes {
		for _, section := range scene.Sections.Sections {
			switch section.Name {
			case "ext_resource":
				if res := section.Attr("path").Text; p.scripts[res] == nil && p.resources[res] == nil && mayHoldNetcode(section) {
					references = append(references, Reference{At: scene.Locate(section.Span), Target: scene.external(section)})
				}
			case "node":
				if placeholder := section.Attr("instance_placeholder"); placeholder.Kind == tscn.String {
					references = append(references, p.Refer(scene.Locate(placeholder.Span), placeholder.Text, scene.Res))
				}
				spawnable := section.Get("_spawnable_scenes")
				for _, written := range spawnable.Strings() {
					references = append(references, p.Refer(scene.Locate(spawnable.Span), written, scene.Res))
				}
			}
		}
	}
	return references
}

func mayHoldNetcode(external *tscn.Section) bool {
	switch external.Attr("type").Text {
	case "Script", "GDScript", "CSharpScript", "PackedScene", "SceneReplicationConfig":
		return true
	}
	return false
}
