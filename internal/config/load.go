package config

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/git-pkgs/gitignore"
	"github.com/pelletier/go-toml/v2"

	"gdnetlint/internal/project"
)

// formatVersion is the newest format that this build reads.
const formatVersion = 1

var godotVersion = regexp.MustCompile(`^[34](\.\d{1,3}){0,2}$`)

// Load reads one file. Its errors are of type [*Error]. Rule names are left to [Config.CheckRules].
func Load(fsys fs.FS, name string) (*Config, error) {
	root, err := decode(fsys, name)
	if err != nil {
		return nil, err
	}
	// A newer format may have keys that this build does not know, so its number is judged first.
	checkVersion(root.get("version"))
	root.allow("version", "profile", "godot", "host_plays", "baseline", "exclude", "rules", "overrides", "pairs", "play")
	c := &Config{Path: name}
	c.Profile = root.get("profile").oneOf(Profiles()...)
	c.Godot = readGodot(root.get("godot"))
	c.Baseline = c.resolve(root.get("baseline"))
	if plays, ok := as[bool](root.get("host_plays"), "true or false"); ok {
		c.HostPlays = &plays
	}
	c.readExclusions(root.get("exclude"))
	c.rules = c.readLevels(root.get("rules"))
	for _, entry := range root.get("overrides").items("a list of tables, each headed [[overrides]]") {
		entry.allow("paths", "rules")
		c.overrides = append(c.overrides, override{matcher(readPatterns(entry.need("paths"))), c.readLevels(entry.need("rules"))})
	}
	for _, entry := range root.get("pairs").items("a list of tables, each headed [[pairs]]") {
		entry.allow("server", "client")
		pair := Pair{c.readProject(fsys, entry.need("server")), c.readProject(fsys, entry.need("client"))}
		if pair.Server == pair.Client {
			entry.fail("a pair needs two different projects")
		}
		c.Pairs = append(c.Pairs, pair)
	}
	c.Play = readPlay(root.get("play"))
	if root.err != nil {
		return nil, root.err
	}
	return c, nil
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

func decode(fsys fs.FS, name string) (value, error) {
	if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
		return value{}, &Error{Path: name, Message: "this is not a regular file"}
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return value{}, &Error{Path: name, Message: err.Error()}
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) || bytes.Contains(data, []byte{0}) {
		return value{}, &Error{Path: name, Message: "this is not UTF-8 text; save it as UTF-8"}
	}
	if project.IsLFSPointer(string(data)) {
		return value{}, &Error{Path: name, Message: "this is a Git LFS pointer, not the file itself; run `git lfs pull`"}
	}
	table := map[string]any{}
	if err := toml.Unmarshal(data, &table); err != nil {
		problem := &Error{Path: name, Message: "this is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
		if positioned, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = positioned.Position()
		}
		if marker := conflictMarker.FindIndex(data); marker != nil {
			problem.Line, problem.Message = bytes.Count(data[:marker[0]], []byte("\n"))+1, "unresolved Git conflict marker; finish the merge"
		}
		return value{}, problem
	}
	return value{document: &document{path: name, lines: keyLines(data)}, data: table}, nil
}

func checkVersion(v value) {
	switch version, ok := as[int64](v, "a whole number"); {
	case ok && version > formatVersion:
		v.fail("the file has format version %d, and this gdnetlint reads up to %d; upgrade gdnetlint", version, formatVersion)
	case ok && version < 1:
		v.fail("there is no format version %d; use %d", version, formatVersion)
	}
}

func readGodot(v value) string {
	const expected = `a version of Godot in quotes, such as "4" or "4.3"`
	version, ok := as[string](v, expected)
	if ok && !godotVersion.MatchString(version) {
		v.fail("`godot` must be %s", expected)
	}
	return version
}

// resolve reads a path that is relative to the file's folder.
func (c *Config) resolve(v value) string {
	name, ok := as[string](v, "a path in quotes")
	if !ok {
		return ""
	}
	resolved := path.Join(path.Dir(c.Path), name)
	if name == "" || path.IsAbs(name) || strings.ContainsAny(name, `:\`) || !fs.ValidPath(resolved) {
		v.fail("`%s` must be a path from this file's folder, with forward slashes", v.key)
	}
	return resolved
}

func (c *Config) readProject(fsys fs.FS, v value) string {
	root := c.resolve(v)
	if !exists(fsys, path.Join(root, "project.godot")) {
		v.fail("the %s folder `%v` has no project.godot", v.key, v.data)
	}
	return root
}

func (c *Config) readLevels(v value) map[string]string {
	levels := map[string]string{}
	for _, entry := range v.entries() {
		levels[entry.key] = entry.oneOf("error", "warning", "note", Off)
		c.mentions = append(c.mentions, mention{entry.key, entry.line})
	}
	return levels
}

func (c *Config) readExclusions(v value) {
	patterns := readPatterns(v)
	var restored []string
	for _, pattern := range patterns {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated && slices.Contains(strings.Split(rest, "/"), "addons") {
			restored = append(restored, rest)
		}
	}
	c.exclude, c.restoredAddons = matcher(patterns), matcher(restored)
}

func readPatterns(v value) []string {
	const expected = `a list of patterns in quotes, such as ["tests/"]`
	var patterns []string
	for _, item := range v.items(expected) {
		pattern, _ := as[string](item, expected)
		switch {
		case strings.HasPrefix(strings.TrimPrefix(pattern, "!"), "res://"):
			item.fail("write the pattern `%s` from this file's folder, without res://", pattern)
		case slices.ContainsFunc(strings.Split(strings.TrimPrefix(pattern, "!"), "/"), func(part string) bool { return part == "." || part == ".." }):
			item.fail("the pattern `%s` can match nothing; write it without `.` or `..`", pattern)
		case strings.ContainsAny(pattern, "\r\n") || len(matcher([]string{pattern}).Errors()) > 0:
			item.fail("%s is not a valid pattern", strconv.Quote(pattern))
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func matcher(patterns []string) *gitignore.Matcher {
	// Given a root, the library would read the user's global ignore file.
	compiled := gitignore.New("")
	compiled.AddPatterns([]byte(strings.Join(patterns, "\n")), "")
	return compiled
}
