package state

import (
	"cmp"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/tscn"
)

// Track is a property that an animation drives.
type Track struct {
	Mixer, Node *project.Node
	// Piece is nil if the property is neither a member nor a look.
	Piece *Piece
	At    project.Location
}

// listings is the properties that a scene names outside its synchronizers.
type listings struct {
	byMixer map[*project.Decl][]Track
	byPiece map[*Piece][]Track
	// byAddon holds, by [stateName], the paths in the nodes' lists of texts, as the synchronizers of an addon that the table lacks may have them.
	byAddon map[string]project.Location
}

// propertyIn returns "position" for "Body:position:x".
func propertyIn(path string) string {
	_, rest, _ := strings.Cut(path, ":")
	name, _, _ := strings.Cut(rest, ":")
	return name
}

// stateName gives the properties of one look the same name.
func stateName(property string) string {
	if row := api.LookOfProperty(property); row != nil {
		return string(row.Look)
	}
	return property
}

// Tracks returns the tracks of animations that drive the piece.
func (p *Piece) Tracks() (tracks []Track) {
	for _, scene := range netops.ScenesWith(p.Nodes()) {
		tracks = append(tracks, p.game.listingsOf(scene).byPiece[p]...)
	}
	return tracks
}

// TracksOf returns what the animations of a player drive, as far as they are saved as text.
func (g *Game) TracksOf(mixer *project.Node) (tracks []Track) {
	for _, layer := range mixer.Layers {
		tracks = append(tracks, g.listingsOf(layer.Scene).byMixer[declOf(mixer)]...)
	}
	return tracks
}

func (g *Game) listingsOf(scene *project.Scene) *listings {
	return g.listed.Get(scene, func() *listings {
		all := &listings{map[*project.Decl][]Track{}, map[*Piece][]Track{}, map[string]project.Location{}}
		if scene == nil {
			return all
		}
		for _, decl := range scene.Decls {
			for _, property := range decl.Section.Props {
				// Older versions store `libraries = {"": …}`, and newer ones `libraries/ = …`.
				if strings.HasPrefix(property.Key, "libraries") && decl.Node() != nil {
					for _, library := range append([]tscn.Value{property.Value}, property.Value.Items...) {
						g.addTracks(all, decl.Node(), scene, library)
					}
				} else if property.Value.Kind == tscn.Array && !g.allEntries().understood[decl] {
					for _, path := range property.Value.Strings() {
						all.byAddon[stateName(propertyIn(path))] = scene.Locate(property.Span)
					}
				}
			}
		}
		return all
	})
}

func (g *Game) addTracks(all *listings, mixer *project.Node, scene *project.Scene, reference tscn.Value) {
	rootPath := ""
	if setting, ok := mixer.Property("root_node"); ok {
		rootPath = setting.Value.Arg()
	}
	root := mixer.Find(cmp.Or(rootPath, ".."))
	file, library := scene.Resource(reference)
	if library == nil || root == nil {
		return
	}
	for _, item := range readBody(file, library).Get("_data").Items {
		source, animation := file.Resource(item)
		if animation == nil {
			continue
		}
		for _, property := range readBody(source, animation).Props {
			if !strings.HasSuffix(property.Key, "/path") {
				continue
			}
			path, _, _ := strings.Cut(property.Value.Arg(), ":")
			track := Track{Mixer: mixer, Node: root.Find(path), At: source.Locate(animation.Span)}
			if track.Node != nil {
				track.Piece = g.pieceAt(track.Node, propertyIn(property.Value.Arg()))
			}
			all.byMixer[declOf(mixer)] = append(all.byMixer[declOf(mixer)], track)
			all.byPiece[track.Piece] = append(all.byPiece[track.Piece], track)
		}
	}
}

// readBody parses a section whose properties were skipped when its file was loaded, as an animation's are.
func readBody(file *project.Scene, section *tscn.Section) *tscn.Section {
	text, _, _ := strings.Cut(file.File.Text[section.Start:], "\n[")
	if sections := tscn.Parse(text).Sections; len(sections) > 0 {
		return sections[0]
	}
	return section
}

func (g *Game) pieceAt(node *project.Node, property string) *Piece {
	if member := g.ClassAt(node).Var(property); member != nil {
		return g.Member(member)
	}
	if row := api.LookOfProperty(property); row != nil {
		return g.Look(node, row.Look)
	}
	return nil
}
