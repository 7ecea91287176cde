package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/tscn"
)

const presetsName = "export_presets.cfg"

// Preset is one entry of export_presets.cfg.
type Preset struct {
	File *File
	// Section is [preset.N]. Options is [preset.N.options], and may be nil.
	Section, Options *tscn.Section
}

func readPresets(doc *document) []*Preset {
	var presets []*Preset
	for _, section := range doc.sections.Sections {
		if strings.HasPrefix(section.Name, "preset.") && !strings.HasSuffix(section.Name, ".options") {
			presets = append(presets, &Preset{doc.file, section, doc.sections.Section(section.Name + ".options")})
		}
	}
	return presets
}

// Name is the name shown in the export dialog.
func (p *Preset) Name() string { return p.Section.Get("name").Text }

// Platform is the target as Godot spells it, such as "Web" or "Windows Desktop".
func (p *Preset) Platform() string { return p.Section.Get("platform").Text }

// List returns a comma-separated setting, such as custom_features.
func (p *Preset) List(key string) []string {
	var items []string
	for item := range strings.SplitSeq(p.Section.Get(key).Text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Locate returns the line of a setting or an option, or the preset's header if it has none.
func (p *Preset) Locate(key string) Location {
	span := p.Section.Span
	if property := p.Section.Property(key); property != nil {
		span = property.Span
	} else if property := p.Options.Property(key); property != nil {
		span = property.Span
	}
	return Location{p.File, span.Start, span.End}
}

// Selects reports whether a preset's export mode takes a resource, before its filters apply.
// It is not decided in the modes that take only what the selected files depend on.
func (p *Preset) Selects(res string) (selected, decided bool) {
	switch p.Section.Get("export_filter").Text {
	case "scenes", "resources":
		return false, false
	case "exclude":
		return !slices.Contains(p.Section.Get("export_files").Strings(), res), true
	case "customized":
		items, nearest, mode := p.Section.Get("customized_files").Items, "", ""
		for i := 0; i+1 < len(items); i += 2 {
			key := items[i].Text
			if covers := key == res || strings.HasSuffix(key, "/") && strings.HasPrefix(res, key); covers && len(key) > len(nearest) {
				nearest, mode = key, items[i+1].Text
			}
		}
		return mode != "remove", true
	}
	return true, true
}

// Filter returns the test for include_filter or exclude_filter. As in Godot, it ignores case,
// "*" crosses folders, "?" is any character but a dot, and "res://" is optional.
func (p *Preset) Filter(key string) func(res string) bool {
	patterns := p.List(key)
	matcher := sync.OnceValues(func() (*regexp.Regexp, error) {
		wildcards := strings.NewReplacer(`\*`, `.*`, `\?`, `[^.]`)
		for i, pattern := range patterns {
			patterns[i] = wildcards.Replace(regexp.QuoteMeta(pattern))
		}
		return regexp.Compile(`(?i)^(?:` + strings.Join(patterns, "|") + `)$`)
	})
	return func(res string) bool {
		if len(patterns) == 0 {
			return false
		}
		compiled, err := matcher()
		return err == nil && (compiled.MatchString(res) || compiled.MatchString(strings.TrimPrefix(res, "res://")))
	}
}

// ReadText returns the text of a file that is no script or scene; "" if it is missing or binary.
func (p *Project) ReadText(res string) string {
	return p.document(path.Join(p.Root, strings.TrimPrefix(res, "res://"))).file.Text
}
