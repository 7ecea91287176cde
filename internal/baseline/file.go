package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gdnetlint/internal/project"
)

// DefaultName is the file that is used without being named.
const DefaultName = "gdnetlint-baseline.txt"

const (
	version       = 1
	versionPrefix = "gdnetlint-baseline "
	header        = "# Findings that gdnetlint does not report again. Update it with: gdnetlint --write-baseline\n"
)

// Find returns the baseline in dir or the nearest folder above it, up to the repository's root; "" if there is none.
func Find(fsys fs.FS, dir string) string {
	for ; ; dir = path.Dir(dir) {
		if _, err := fs.Stat(fsys, path.Join(dir, DefaultName)); err == nil {
			return path.Join(dir, DefaultName)
		}
		if _, err := fs.Stat(fsys, path.Join(dir, ".git")); err == nil || dir == "." {
			return ""
		}
	}
}

// Load reads a baseline. Its errors do not name the file.
func Load(fsys fs.FS, name string) (*Baseline, error) {
	data, err := fs.ReadFile(fsys, name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	} else if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("it is not UTF-8 text")
	}
	if project.IsLFSPointer(text) {
		return nil, errors.New("it is a Git LFS pointer, not the file itself; run `git lfs pull`")
	}
	b, versioned := New(name), false
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		number, isVersion := strings.CutPrefix(line, versionPrefix)
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "<<<<<<<"):
			return nil, fmt.Errorf("line %d is a merge conflict marker; keep the lines of both sides, or delete the file and write it again", i+1)
		case isVersion && number != strconv.Itoa(version):
			return nil, fmt.Errorf("it has format version %s, and this gdnetlint reads version %d; upgrade gdnetlint", number, version)
		case isVersion:
			versioned = true
		case !versioned:
			return nil, fmt.Errorf("it is not a baseline: line %d should be `%s%d`", i+1, versionPrefix, version)
		default:
			parsed, ok := parseEntry(line)
			if !ok {
				return nil, fmt.Errorf("line %d is not a path, a rule, a symbol and a hash", i+1)
			}
			b.entries = append(b.entries, parsed)
		}
	}
	return b, nil
}

func parseEntry(line string) (parsed entry, ok bool) {
	for _, field := range []*string{&parsed.path, &parsed.rule, &parsed.symbol, &parsed.digest} {
		if line = strings.TrimLeft(line, " \t"); line == "" {
			return entry{}, false
		}
		if line[0] != '"' {
			*field = strings.Fields(line)[0]
			line = line[len(*field):]
			continue
		}
		quoted, err := strconv.QuotedPrefix(line)
		if err != nil {
			return entry{}, false
		}
		*field, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
		line = line[len(quoted):]
	}
	return parsed, line == ""
}

// Text returns the file's content: one sorted line for each finding, so that changes merge line by line.
func (b *Baseline) Text() string {
	lines := make([]string, len(b.entries))
	for i, e := range b.entries {
		lines[i] = strings.Join([]string{field(e.path), e.rule, field(e.symbol), e.digest}, " ") + "\n"
	}
	slices.Sort(lines)
	return header + versionPrefix + strconv.Itoa(version) + "\n" + strings.Join(lines, "")
}

func field(text string) string {
	if quoted := strconv.Quote(text); text == "" || quoted != `"`+text+`"` || strings.ContainsAny(text, " #<") || text+" " == versionPrefix {
		return quoted
	}
	return text
}
