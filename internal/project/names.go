package project

import (
	"path"
	"strings"
)

// Ext returns a file's extension in lower case. Godot tells a file's kind by it, in any case.
func Ext(name string) string { return strings.ToLower(path.Ext(name)) }

// endsWith is [strings.HasSuffix] for one or more extensions.
func endsWith(name, extension string) bool {
	start := len(name) - len(extension)
	return start >= 0 && name[start] == '.' && strings.EqualFold(name[start:], extension)
}

// spelling returns the file that a path names if letter case is ignored, as it is on Windows and macOS.
// It returns the path itself if there is no such file, or more than one.
func (p *Project) spelling(res string) string {
	if p.Exists(res) {
		return res
	}
	p.foldPaths.Do(func() {
		p.folded = make(map[string]string, len(p.paths))
		for _, name := range p.paths {
			key := strings.ToLower(name)
			if _, taken := p.folded[key]; taken {
				name = ""
			}
			p.folded[key] = name
		}
	})
	if name := p.folded[strings.ToLower(child(p.Root, strings.TrimPrefix(res, "res://")))]; name != "" {
		return p.Res(name)
	}
	return res
}
