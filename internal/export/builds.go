package export

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// Build is what one export preset makes.
type Build struct {
	*project.Preset
	// OS is the platform's feature tag, such as "web" or "windows".
	OS string

	game               *Game
	included, excluded func(res string) bool
	paths              lazy.Value[*flow.Paths]
	hidden             lazy.Value[[]control]
	selected           lazy.Value[map[string]bool]
}

// Builds returns the presets that make a program. Those that make only a pack, and those for a platform that Godot 4 lacks, are left out.
func (g *Game) Builds() []*Build {
	return g.builds.Get(func() []*Build {
		tags := map[string]string{
			"Web": "web", "Android": "android", "iOS": "ios", "visionOS": "visionos",
			"Windows Desktop": "windows", "macOS": "macos", "Linux": "linux", "Linux/X11": "linux",
		}
		var builds []*Build
		for _, preset := range g.Presets {
			if tag := tags[preset.Platform()]; tag != "" && project.Ext(preset.Section.Get("export_path").Text) != ".pck" {
				builds = append(builds, &Build{Preset: preset, OS: tag, game: g, included: preset.Filter("include_filter"), excluded: preset.Filter("exclude_filter")})
			}
		}
		return builds
	})
}

// Desktop reports whether the build is for Windows, macOS or Linux.
func (b *Build) Desktop() bool { return b.OS == "windows" || b.OS == "macos" || b.OS == "linux" }

// DedicatedMode reports whether the export mode is "Export as dedicated server".
func (b *Build) DedicatedMode() bool { return b.Section.Get("dedicated_server").IsTrue() }

// ForServer reports whether the build is meant for a server, going by its mode, its feature tags or its name.
func (b *Build) ForServer() bool {
	words := netops.WordsOf(b.Name())
	named := slices.ContainsFunc(words, netops.ServerFeature) && !slices.Contains(words, "client")
	return b.DedicatedMode() || b.Desktop() && (named || slices.ContainsFunc(b.List("custom_features"), netops.ServerFeature))
}

// Ships reports whether a resource, or the file that holds it, is known to be in the build.
func (b *Build) Ships(res string) bool {
	res, _, _ = strings.Cut(res, "::")
	selected, decided := b.Selects(res)
	if !decided {
		selected = b.selected.Get(b.dependencies)[res]
	}
	return (selected || b.included(res)) && !b.excluded(res)
}

// dependencies returns the selected files, the autoloads, and all that they refer to. Godot does not follow a script's preloads.
func (b *Build) dependencies() map[string]bool {
	var queue []string
	for _, res := range b.Section.Get("export_files").Strings() {
		if b.Section.Get("export_filter").Text == "resources" || b.game.Scene(res) != nil {
			queue = append(queue, res)
		}
	}
	if autoloads := b.game.Settings.Section("autoload"); autoloads != nil {
		for _, autoload := range autoloads.Props {
			queue = append(queue, b.game.Resolve(strings.TrimPrefix(autoload.Value.Text, "*"), ""))
		}
	}
	found := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		res := queue[0]
		if file := b.game.Resource(res); file != nil && !found[res] {
			for _, section := range file.Sections.Sections {
				if section.Name == "ext_resource" {
					queue = append(queue, b.game.Resolve(section.Attr("path").Text, res))
				}
			}
		}
		found[res] = true
	}
	return found
}

// PrivateKeys returns the files in the build that hold a private key.
func (b *Build) PrivateKeys() []string {
	// A .key file is a resource to Godot. A .pem file gets in only through the include filter.
	files := slices.Concat(b.game.FilesEnding(".key"), lists.Filter(b.game.FilesEnding(".pem"), b.included))
	return lists.Filter(files, func(res string) bool {
		return b.Ships(res) && strings.Contains(b.game.ReadText(res), "PRIVATE KEY-----")
	})
}

// ServerScripts returns the build's scripts that lie in a server's folder. Autoloads and scripts with RPCs are left out, since clients need them.
func (b *Build) ServerScripts() []string {
	var found []string
	for _, script := range b.game.Scripts {
		if script.BuiltIn() || InAddon(script) || !slices.ContainsFunc(strings.Split(path.Dir(script.Res), "/"), netops.ServerFeature) || !b.Ships(script.Res) {
			continue
		}
		autoloaded := slices.ContainsFunc(b.game.Autoloads, func(autoload *project.Autoload) bool {
			own, _ := autoload.Node.Script()
			return own == script
		})
		if class := b.game.ClassOf(script); class != nil && !autoloaded && len(b.game.Ops.Table(class).Names) == 0 {
			found = append(found, script.Res)
		}
	}
	return found
}

// InAddon reports whether a script lies in an addons folder.
func InAddon(script *project.Script) bool { return strings.Contains(script.Res, "/addons/") }
