package rules

import (
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/tscn"
)

// setProperty sets or adds one line of a section. The value is in Godot's text format.
func setProperty(file *project.File, section *tscn.Section, key, value string) edit {
	if file == nil || section == nil {
		return edit{}
	}
	if property := section.Property(key); property != nil {
		return edit{At: project.Location{File: file, Start: property.Value.Start, End: property.Value.End}, Text: value}
	}
	equals, end, before := "=", section.End, lineEnd(file)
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
	end = endOfLine(file.Text, end)
	return edit{At: project.Location{File: file, Start: end, End: end}, Text: before + key + equals + value}
}

// setSetting sets or adds one line of project.godot, with its section if that is missing.
func setSetting(settings *project.Settings, section, key, value string) edit {
	file := settings.File
	if existing := settings.Section(section); existing != nil || file == nil {
		return setProperty(file, existing, key, value)
	}
	end := endOfLine(file.Text, len(strings.TrimRight(file.Text, " \t\r\n")))
	lines := []string{"", "", "[" + section + "]", "", key + "=" + value}
	return edit{At: project.Location{File: file, Start: end, End: end}, Text: strings.Join(lines, lineEnd(file))}
}
