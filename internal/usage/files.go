package usage

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

func (g *Game) indexedFileUsers(res string, class *resolve.Class) []part {
	if inAddons(res) || g.loadsAtStart(res) {
		return []part{start}
	}
	var users []part
	for _, scene := range g.includersOf(res) {
		users = append(users, part{res: scene})
	}
	mentions := g.Mentions(res)
	if class != nil {
		users = append(users, otherParts(class)...)
		for _, subclass := range class.Subclasses {
			users = append(users, fileOf(subclass.Script))
		}
		if name := class.Syntax.Name; name != nil {
			mentions = slices.Concat(mentions, g.Mentions(name.Name))
		}
	}
	// Godot loads what a script preloads or names, whether or not that line runs.
	for _, mention := range mentions {
		users = append(users, fileOf(mention.Func.Class.Script))
	}
	return users
}

func (g *Game) loadsAtStart(res string) bool {
	return slices.ContainsFunc(g.MainScenes(), func(scene *project.Scene) bool { return scene.Res == res }) ||
		slices.ContainsFunc(g.Autoloads, func(autoload *project.Autoload) bool {
			script, _ := autoload.Node.Script()
			return script != nil && script.Res == res
		})
}

// includersOf returns the scenes that have a file as an [ext_resource].
func (g *Game) includersOf(res string) []string {
	return g.includers.Get(func() map[string][]string {
		includers := map[string][]string{}
		for _, scene := range g.Scenes {
			for _, section := range scene.Sections.Sections {
				if section.Name != "ext_resource" {
					continue
				}
				if written := section.Attr("path").Text; project.IsSource(written) {
					included := g.Resolve(written, scene.Res)
					includers[included] = append(includers[included], scene.Res)
				}
			}
		}
		return includers
	})[res]
}

func (g *Game) otherFileUsers(res string, class *resolve.Class) []part {
	if g.startedByHand(res) || g.usedUnseen(res, class) {
		return []part{start}
	}
	uid := g.uidOf(res)
	names := []string{path.Base(res)}
	if uid != "" {
		names = append(names, uid)
	}
	if class != nil && class.Syntax.Name != nil {
		names = append(names, class.Syntax.Name.Name)
	}
	var users []part
	for _, text := range g.textsWith(names...) {
		// A launch script that runs a tool does not make it part of the game.
		if text.owner == start && isTool(class) && text.res != settings {
			continue
		}
		if g.namesFile(text, res, uid) || class != nil && class.Syntax.Name != nil && len(text.find(class.Syntax.Name.Name)) > 0 {
			users = append(users, text.owner)
		}
	}
	for _, pattern := range g.allPatterns() {
		if pattern.fitsFile(res) && (uid == "" || !pattern.withoutUID) && !isTool(class) {
			users = append(users, pattern.owner)
		}
	}
	return users
}

// namesFile reports whether a text has a file's uid, or its name in a path that is not certainly another file's.
func (g *Game) namesFile(in text, res, uid string) bool {
	if uid != "" && len(in.find(uid)) > 0 {
		return true
	}
	name := path.Base(res)
	return slices.ContainsFunc(in.find(name), func(offset int) bool {
		written := in.source[strings.LastIndexAny(in.source[:offset], "\"'\n")+1 : offset+len(name)]
		return !strings.HasPrefix(written, "res://") || written == res || !g.Exists(written)
	})
}

// uidOf returns a scene's or a script's uid, or "" if the project does not store it.
func (g *Game) uidOf(res string) string {
	if scene := g.Scene(res); scene != nil {
		return scene.Sections.Sections[0].Attr("uid").Text
	}
	if !g.Exists(res + ".uid") {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(g.ReadText(res+".uid"), project.BOM))
}

// usedUnseen reports whether something that leaves no trace in the project's texts may use a file.
func (g *Game) usedUnseen(res string, class *resolve.Class) bool {
	for _, partner := range g.Partners() {
		if len(partner.Mentions(res)) > 0 && !partner.Exists(res) {
			return true // load_level.rpc("res://cave.tscn")
		}
	}
	if g.inPlugin(res) || g.besideUnreadScene(res) || class != nil && g.mayBeFoundUnnamed(class) {
		return true
	}
	if len(g.FilesEnding(".res")) > 0 && g.mayBeInBinaryResource(class) {
		return true
	}
	listsClasses := func(call *resolve.Call) bool { return !inAddons(call.Func.Class.Script.Res) }
	return class != nil && class.Syntax.Name != nil && slices.ContainsFunc(g.Calls("get_global_class_list"), listsClasses)
}

// besideUnreadScene reports whether a file has the name or the folder of a scene that is referred to and could not be read.
func (g *Game) besideUnreadScene(res string) bool {
	stem := func(res string) string { return strings.ToLower(strings.TrimSuffix(path.Base(res), path.Ext(res))) }
	return slices.ContainsFunc(g.unread.Get(g.unreadScenes), func(scene string) bool {
		inOwnFolder := path.Dir(scene) == path.Dir(res) && strings.Count(res, "/") > len("//")
		return stem(scene) == stem(res) || inOwnFolder && g.Script(res) != nil && len(g.includersOf(res)) == 0
	})
}

func (g *Game) unreadScenes() []string {
	unread := g.Unread()
	scenes := slices.Clone(unread.Ignored)
	for _, reference := range unread.Dangling {
		scenes = append(scenes, reference.Target)
	}
	for _, problem := range unread.Broken {
		scenes = append(scenes, g.Res(problem.At.File.Path))
	}
	return slices.DeleteFunc(scenes, func(res string) bool { return project.Ext(res) != ".tscn" && project.Ext(res) != ".scn" })
}

// mayBeInBinaryResource reports whether a .res file can hold a script or, for nil, a scene.
func (g *Game) mayBeInBinaryResource(class *resolve.Class) bool {
	isResource := func(class *resolve.Class) bool { return engine.Inherits(class.Native, "Resource") }
	if class != nil {
		return isResource(class)
	}
	return slices.ContainsFunc(g.Classes, func(holder *resolve.Class) bool {
		return isResource(holder) && !inAddons(holder.Script.Res) && strings.Contains(holder.Script.Source, "PackedScene")
	})
}

// inAddons reports whether a file is part of a library, which other games use in other ways.
func inAddons(res string) bool { return strings.Contains(res, "/addons/") }

// inPlugin reports whether a file is part of a library that is kept outside addons/.
func (g *Game) inPlugin(res string) bool {
	return slices.ContainsFunc(g.FilesEnding(".cfg"), func(config string) bool {
		folder, isPlugin := strings.CutSuffix(config, "/plugin.cfg")
		return isPlugin && strings.HasPrefix(res, folder+"/")
	})
}
