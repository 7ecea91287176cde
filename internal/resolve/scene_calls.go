package resolve

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/tscn"
)

// SceneCall is a method that a scene file names: in a signal connection or in an animation's method track.
type SceneCall struct {
	At     project.Location
	Method string
	// Target is nil when the node cannot be found.
	Target *project.Node
	// Source and Signal are set for a connection.
	Source   *project.Node
	Signal   string
	Deferred bool
	OneShot  bool
}

// The bits of CONNECT_DEFERRED and CONNECT_ONE_SHOT in a connection's flags.
const (
	connectDeferred = 1
	connectOneShot  = 4
)

// SceneCalls returns the places where scenes name a method.
func (p *Program) SceneCalls(method string) []*SceneCall { return p.sceneCalls[method] }

// SceneConnections returns the connections that scenes make to a signal of that name.
func (p *Program) SceneConnections(signal string) []*SceneCall { return p.sceneSignals[signal] }

// namedInScenes reports whether a scene connects a signal to a method of that name, or animates it.
func (p *Program) namedInScenes(method string) bool { return len(p.SceneCalls(method)) > 0 }

func (p *Program) indexSceneCalls() {
	p.sceneCalls, p.sceneSignals = map[string][]*SceneCall{}, map[string][]*SceneCall{}
	for _, scene := range p.Scenes {
		if scene.Root() == nil {
			continue
		}
		for _, section := range scene.Sections.Sections {
			switch {
			case section.Name == "connection":
				flags, _ := section.Attr("flags").Int()
				call := &SceneCall{
					At: scene.Locate(section.Span), Method: section.Attr("method").Text, Signal: section.Attr("signal").Text,
					Target: scene.Root().Find(section.Attr("to").Text), Source: scene.Root().Find(section.Attr("from").Text),
					Deferred: flags&connectDeferred != 0, OneShot: flags&connectOneShot != 0,
				}
				p.sceneCalls[call.Method] = append(p.sceneCalls[call.Method], call)
				p.sceneSignals[call.Signal] = append(p.sceneSignals[call.Signal], call)
			case section.Name == "sub_resource" && section.Attr("type").Text == "Animation":
				p.indexMethodTracks(scene, section)
			}
		}
	}
}

func (p *Program) indexMethodTracks(scene *project.Scene, animation *tscn.Section) {
	for _, property := range animation.Props {
		number, isType := strings.CutSuffix(strings.TrimPrefix(property.Key, "tracks/"), "/type")
		if _, err := strconv.Atoi(number); !isType || property.Value.Text != "method" || err != nil {
			continue
		}
		track := "tracks/" + number
		target := animatedRoot(scene, animation).Find(animation.Get(track + "/path").Arg())
		for _, key := range entry(animation.Get(track+"/keys"), "values").Items {
			method := entry(key, "method")
			call := &SceneCall{At: scene.Locate(method.Span), Method: method.Text, Target: target, Deferred: true}
			p.sceneCalls[call.Method] = append(p.sceneCalls[call.Method], call)
		}
	}
}

// animatedRoot returns the node at which an animation's paths start: the root_node of its player, or else the scene's root.
func animatedRoot(scene *project.Scene, animation *tscn.Section) *project.Node {
	holdsIt := func(library tscn.Value) bool {
		section := scene.Definition(library)
		return section != nil && slices.ContainsFunc(section.Get("_data").Items, func(item tscn.Value) bool { return scene.Definition(item) == animation })
	}
	for _, section := range scene.Sections.Sections {
		// Older versions store `libraries = {"": …}`, and newer ones `libraries/ = …`.
		plays := section.Name == "node" && slices.ContainsFunc(section.Props, func(property tscn.Property) bool {
			return strings.HasPrefix(property.Key, "libraries") && (holdsIt(property.Value) || slices.ContainsFunc(property.Value.Items, holdsIt))
		})
		if parent := section.Attr("parent").Text; plays && parent != "" {
			root := path.Join(parent, section.Attr("name").Text, cmp.Or(section.Get("root_node").Arg(), ".."))
			return cmp.Or(scene.Root().Find(root), scene.Root())
		}
	}
	return scene.Root()
}

func entry(dictionary tscn.Value, key string) tscn.Value {
	for i := 0; i+1 < len(dictionary.Items); i += 2 {
		if dictionary.Items[i].Text == key {
			return dictionary.Items[i+1]
		}
	}
	return tscn.Value{}
}
