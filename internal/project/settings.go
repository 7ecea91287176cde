package project

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gdnetlint/tscn"
)

// Settings is a project.godot. That of a loose project is empty.
type Settings struct {
	File     *File
	sections *tscn.File
}

// Version is a version of Godot. Minor is -1 when it is not known.
type Version struct{ Major, Minor int }

var versionPattern = regexp.MustCompile(`^([34])(?:\.(\d{1,3})(?:\.\d+)?)?$`)

// ParseVersion reads "4", "4.3" or "4.3.1".
func ParseVersion(text string) (Version, bool) {
	parts := versionPattern.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, false
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(cmp.Or(parts[2], "-1"))
	return Version{major, minor}, true
}

func (v Version) String() string {
	if v.Minor < 0 {
		return strconv.Itoa(v.Major)
	}
	return fmt.Sprintf("%d.%d", v.Major, v.Minor)
}

// Section returns a section such as "application", or nil.
func (s *Settings) Section(name string) *tscn.Section {
	if s.sections == nil {
		return nil
	}
	return s.sections.Section(name)
}

// Locate returns where a span lies in project.godot.
func (s *Settings) Locate(span tscn.Span) Location { return Location{s.File, span.Start, span.End} }

// Variants returns a setting and its overrides for feature tags, such as "run/max_fps.server".
func (s *Settings) Variants(section, key string) []tscn.Property {
	var found []tscn.Property
	if section := s.Section(section); section != nil {
		for _, property := range section.Props {
			if property.Key == key || strings.HasPrefix(property.Key, key+".") {
				found = append(found, property)
			}
		}
	}
	return found
}

// Version returns the version of Godot that the project declares.
func (s *Settings) Version() Version {
	if format, ok := s.Section("").Get("config_version").Int(); ok && format < 5 {
		return Version{3, -1}
	}
	for _, feature := range s.Section("application").Get("config/features").Strings() {
		if version, ok := ParseVersion(feature); ok && version.Major == 4 {
			return version
		}
	}
	return Version{4, -1}
}

// MainScenes returns the scenes that the project can start with: one, and one for each feature override.
func (p *Project) MainScenes() []*Scene {
	var scenes []*Scene
	for _, property := range p.Settings.Variants("application", "run/main_scene") {
		if scene := p.Scene(p.Resolve(property.Value.Text, "")); scene != nil {
			scenes = append(scenes, scene)
		}
	}
	return scenes
}

// Autoload is a node that Godot puts under /root before the main scene.
type Autoload struct {
	Name string
	Node *Node
	At   Location
}

func (p *Project) addAutoloads() {
	p.root = &Node{Name: "root", class: "Window", project: p}
	section := p.Settings.Section("autoload")
	if section == nil {
		return
	}
	for _, property := range section.Props {
		reference := strings.TrimPrefix(property.Value.Text, "*")
		res := p.resolveAutoload(property.Key, reference)
		node := &Node{Name: property.Key, Parent: p.root, script: p.Script(res), project: p}
		if scene := p.Scene(res); scene != nil {
			node.addLayer(scene.root)
		} else if node.script == nil {
			node.opaque = true
		}
		p.root.children = append(p.root.children, node)
		p.Autoloads = append(p.Autoloads, &Autoload{property.Key, node, p.Settings.Locate(property.Span)})
	}
}

// TreeRoot returns the node /root.
func (p *Project) TreeRoot() *Node { return p.root }
