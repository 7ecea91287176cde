// Package config reads gdnetlint.toml into plain values.
package config

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// FileName is what a configuration file is called.
const FileName = "gdnetlint.toml"

// Off is the level of a rule that reports nothing. The other levels are the names of the severities.
const Off = "off"

// Profiles returns the names of the profiles.
func Profiles() []string { return []string{"coop", "standard", "competitive"} }

// Config is the user's settings. The zero value means no file. Every path is a path in the file system that it was read from.
type Config struct {
	// Path is the file that was read; of several, the outermost.
	Path string
	// Baseline, Profile and Godot are "" when they are not set, and HostPlays is nil.
	Baseline, Profile, Godot string
	HostPlays                *bool
	Pairs                    []Pair
	// Play is nil if the file has no [play] table.
	Play *Play

	exclude, restoredAddons *gitignore.Matcher
	rules                   map[string]string
	overrides               []override
	mentions                []mention
	// files is set by Combine, outermost first.
	files []*Config
}

// Pair names the roots of two projects that talk to each other.
type Pair struct{ Server, Client string }

type override struct {
	paths *gitignore.Matcher
	rules map[string]string
}

// mention is a rule's name as the file spells it.
type mention struct {
	rule string
	line int
}

// Error is a mistake in a configuration file. Line is 0 if it concerns the whole file.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// Find returns the configuration file in dir or the nearest folder above it, or "".
func Find(fsys fs.FS, dir string) string {
	for ; ; dir = path.Dir(dir) {
		if name := path.Join(dir, FileName); exists(fsys, name) {
			return name
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err == nil
}

// Combine returns settings in which each file governs its own folder, and no more.
func Combine(files []*Config) (*Config, error) {
	combined := &Config{files: slices.Clone(files)}
	slices.SortStableFunc(combined.files, func(a, b *Config) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	for _, file := range combined.files {
		if combined.Path == "" {
			combined.Path = file.Path
		}
		if file.Baseline != "" {
			if combined.Baseline != "" && combined.Baseline != file.Baseline {
				return nil, &Error{Path: file.Path, Message: "another " + FileName + " of this run names a different baseline; " +
					"name the same one in both, or check each folder by itself"}
			}
			combined.Baseline = file.Baseline
		}
		combined.Pairs = append(combined.Pairs, file.Pairs...)
	}
	return combined, nil
}

// For returns the settings that govern a file or folder. c may be nil; the result never is.
func (c *Config) For(name string) *Config {
	if c == nil {
		return &Config{}
	}
	if len(c.files) == 0 {
		return c
	}
	for _, file := range slices.Backward(c.files) {
		if _, inside := file.relative(name); inside {
			return file
		}
	}
	return &Config{}
}

func (c *Config) relative(name string) (rest string, inside bool) {
	switch dir := path.Dir(c.Path); dir {
	case ".":
		return name, true
	case name:
		return ".", true
	default:
		return strings.CutPrefix(name, dir+"/")
	}
}

// File is a file to match against patterns.
type File struct {
	Path string
	// InProject is its path from its project's root, which stands in when it lies outside the configuration's folder.
	InProject string
}

func (c *Config) matches(patterns *gitignore.Matcher, file File) bool {
	name, inside := c.relative(file.Path)
	if !inside {
		name = file.InProject
	}
	return patterns != nil && patterns.Match(name)
}

// Excludes reports whether the exclusions hide a file.
func (c *Config) Excludes(file File) bool {
	c = c.For(file.Path)
	return c.matches(c.exclude, file)
}

// RestoresAddon reports whether a negated exclusion brings back a file under addons/.
func (c *Config) RestoresAddon(file File) bool {
	c = c.For(file.Path)
	return c.restoredAddons != nil && (c.matches(c.restoredAddons, file) || c.restoredAddons.Match(file.InProject))
}

// Level returns what the user set a rule to in a file, or "".
func (c *Config) Level(rule string, file File) string {
	c = c.For(file.Path)
	for _, override := range slices.Backward(c.overrides) {
		if level := override.rules[rule]; level != "" && c.matches(override.paths, file) {
			return level
		}
	}
	return c.rules[rule]
}

// OffThroughout reports whether a rule is certain to be off for every file in a folder.
func (c *Config) OffThroughout(rule, dir string) bool {
	mayRun := func(file *Config) bool {
		return file.rules[rule] != Off || slices.ContainsFunc(file.overrides, func(o override) bool {
			return o.rules[rule] != "" && o.rules[rule] != Off
		})
	}
	return !mayRun(c.For(dir)) && !slices.ContainsFunc(c.files, mayRun)
}

// CheckRules returns an error for the first rule in a loaded file that is not among the known ones.
func (c *Config) CheckRules(known []string) error {
	for _, mention := range c.mentions {
		if !slices.Contains(known, mention.rule) {
			return &Error{c.Path, mention.line, fmt.Sprintf("unknown rule `%s`; %s", mention.rule, advice(mention.rule, known, "`gdnetlint rules` lists them"))}
		}
	}
	return nil
}
