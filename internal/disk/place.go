package disk

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// style is a system's way of writing paths. Unlike path/filepath, both styles work, and are tested, everywhere.
type style struct{ windows bool }

// place is a path taken apart. volume is "", "C:" or "//host/share", and rest has forward slashes.
type place struct{ volume, rest string }

var windowsVolume = regexp.MustCompile(`^(?:[A-Za-z]:|//[^/]+/[^/]+)`)

func (s style) split(typed string) place {
	if !s.windows {
		return place{"", typed}
	}
	typed = strings.ReplaceAll(typed, `\`, "/")
	if long, ok := strings.CutPrefix(typed, "//?/"); ok {
		if share, ok := strings.CutPrefix(long, "UNC/"); ok {
			typed = "//" + share
		} else if windowsVolume.MatchString(long) {
			typed = long
		}
	}
	volume := windowsVolume.FindString(typed)
	if strings.HasPrefix(volume, "//") {
		return place{volume, "/" + strings.TrimPrefix(typed[len(volume):], "/")}
	}
	return place{strings.ToUpper(volume), typed[len(volume):]}
}

// spell returns a place as the system writes it.
func (s style) spell(p place) string {
	if s.windows {
		return strings.ReplaceAll(p.volume+p.rest, "/", `\`)
	}
	return p.rest
}

func (s style) same(a, b string) bool { return a == b || s.windows && strings.EqualFold(a, b) }

// relative returns the way from one absolute place to another, if they are on one volume.
func (s style) relative(base, target place) (string, bool) {
	if !s.same(base.volume, target.volume) {
		return "", false
	}
	isSlash := func(letter rune) bool { return letter == '/' }
	from, to := strings.FieldsFunc(path.Clean(base.rest), isSlash), strings.FieldsFunc(path.Clean(target.rest), isSlash)
	for len(from) > 0 && len(to) > 0 && s.same(from[0], to[0]) {
		from, to = from[1:], to[1:]
	}
	return path.Clean(path.Join(append(slices.Repeat([]string{".."}, len(from)), to...)...)), true
}
