package project

import (
	"strings"

	"gdnetlint/tscn"
)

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
