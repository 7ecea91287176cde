package rule

import (
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/tscn"
)

// SetProperty sets or adds one line of a section. The value is in Godot's text format.
func SetProperty(file *project.File, section *tscn.Section, key, value string) Edit {
	if file == nil || section == nil {
		return Edit{}
	}
	if property := section.Property(key); property != nil {
		return Edit{At: project.Location{File: file, Start: property.Value.Start, End: property.Value.End}, Text: value}
	}
	equals, end, before := "=", section.End, LineEnd(file)
	scene := project.Ext(file.Path) == ".tscn" || project.Ext(file.Path) == ".tres"
	if scene {
		equals = " = "
	} else if len(section.Props) == 0 {
		before += before
	}
	for _, property := range section.Props {
		// What follows the script is the script's own, and Godot writes the engine's properties first.
		if scene && property.Key == "script" {
			break
		}
		end = property.End
	}
	end = EndOfLine(file.Text, end)
	return Edit{At: project.Location{File: file, Start: end, End: end}, Text: before + key + equals + value}
}

// SetSetting sets or adds one line of project.godot, with its section if that is missing.
func SetSetting(settings *project.Settings, section, key, value string) Edit {
	file := settings.File
	if existing := settings.Section(section); existing != nil || file == nil {
		return SetProperty(file, existing, key, value)
	}
	end := EndOfLine(file.Text, len(strings.TrimRight(file.Text, " \t\r\n")))
	lines := []string{"", "", "[" + section + "]", "", key + "=" + value}
	return Edit{At: project.Location{File: file, Start: end, End: end}, Text: strings.Join(lines, LineEnd(file))}
}
