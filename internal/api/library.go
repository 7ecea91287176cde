package api

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/tscn"
)

// Library is an addon. Its rows hold for the projects that use it, whether or not they commit its files.
type Library struct {
	// Name is what messages call it.
	Name string
	// Folders has the patterns of its folders' names under addons/. The first one's plugin.cfg gives the version.
	Folders []string
	// Signs has names that only its users spell: those of its autoloads, classes, methods and callbacks.
	Signs []string
	Rows  func() []Row
	// Peers has its kinds of MultiplayerPeer. Service is nil unless it has lobbies.
	Peers   []*Transport
	Service *Service
}

// libraries lists the addons that the table knows.
func libraries() []*Library { return []*Library{steam, netfox} }

// Addon is a library as one project has it.
type Addon struct {
	*Library
	// Release is nil if the project does not have the library's plugin.cfg.
	Release Release
}

// Release is the numbers of a version, such as 1, 26.
type Release []int

// From reports whether the release is known, and is the given one or a later one.
func (r Release) From(first Release) bool { return r != nil && slices.Compare(r, first) >= 0 }

// Before reports whether the release is known, and is earlier than the given one.
func (r Release) Before(first Release) bool { return r != nil && slices.Compare(r, first) < 0 }

// Has reports whether a res:// path lies in one of the library's folders.
func (l *Library) Has(res string) bool {
	_, below, _ := strings.Cut(res, "/addons/")
	folder, _, _ := strings.Cut(below, "/")
	return slices.ContainsFunc(l.Folders, func(pattern string) bool {
		matches, _ := path.Match(pattern, folder) // The patterns are this package's own.
		return matches
	})
}

// Owns reports whether a class, which may be nil, is one of the library's own.
func (l *Library) Owns(class *resolve.Class) bool { return class != nil && l.Has(class.Script.Res) }

func (l *Library) usedBy(program *resolve.Program) bool {
	spelled := func(sign string) bool {
		return len(program.Mentions(sign))+len(program.Calls(sign)) > 0 || program.Declares(sign)
	}
	return slices.ContainsFunc(l.Signs, spelled) || slices.ContainsFunc(program.Scenes, func(scene *project.Scene) bool {
		for _, section := range scene.Sections.Sections {
			if section.Name == "node" {
				break
			}
			if res := section.Attr("path").Text; strings.Contains(res, "/addons/") && l.Has(res) {
				return true
			}
		}
		return false
	})
}

func (l *Library) releaseIn(program *resolve.Program) (release Release) {
	for _, section := range tscn.ParseConfig(program.ReadText("res://addons/" + l.Folders[0] + "/plugin.cfg")).Sections {
		for part := range strings.SplitSeq(strings.TrimPrefix(section.Get("version").Text, "v"), ".") {
			number, err := strconv.Atoi(part)
			if err != nil {
				break
			}
			release = append(release, number)
		}
	}
	return release
}
