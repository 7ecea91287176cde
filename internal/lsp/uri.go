package lsp

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

var drivePrefix = regexp.MustCompile(`^/[A-Za-z]:(/|$)`)

// decodeURI returns a file's path with forward slashes, or "" for a URI of another scheme, such as untitled: or git:.
func decodeURI(uri string, windows bool) (string, error) {
	parsed, err := url.Parse(uri)
	switch {
	case err != nil || parsed.Scheme == "":
		return "", fmt.Errorf("%q is not a URI", uri)
	case parsed.Scheme != "file":
		return "", nil
	case !strings.HasPrefix(parsed.Path, "/"):
		return "", fmt.Errorf("%q has no absolute path", uri)
	case windows && drivePrefix.MatchString(parsed.Path):
		return strings.ToUpper(parsed.Path[1:2]) + ":/" + strings.TrimPrefix(parsed.Path[3:], "/"), nil
	case parsed.Host == "" || parsed.Host == "localhost":
		return parsed.Path, nil
	case windows:
		return "//" + parsed.Host + parsed.Path, nil
	}
	return "", nil
}

// encodeURI is the reverse of decodeURI.
func encodeURI(path string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
	if share, ok := strings.CutPrefix(path, "//"); ok {
		uri.Host, uri.Path, _ = strings.Cut(share, "/")
	}
	return uri.String()
}

func systemPath(uri string) (string, error) {
	path, err := decodeURI(uri, runtime.GOOS == "windows")
	if path == "" {
		return "", err
	}
	return filepath.Clean(filepath.FromSlash(path)), nil
}

// below returns a path from a folder that holds it.
func below(path, dir string) (string, bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}

// pathOf returns the path by which the server knows a file, or "" if the URI names none.
func (s *server) pathOf(uri string) (string, error) {
	path, err := systemPath(uri)
	for _, f := range s.folders {
		if rest, ok := below(path, f.spelled); ok {
			return filepath.Join(f.path, rest), nil
		}
	}
	return path, err
}

// uriOf spells a path as the client does, as far as it has shown how.
func (s *server) uriOf(path string) string {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	for _, f := range s.folders {
		if rest, ok := below(path, f.path); ok {
			return strings.TrimSuffix(f.uri, "/") + (&url.URL{Path: "/" + filepath.ToSlash(rest)}).EscapedPath()
		}
	}
	return encodeURI(filepath.ToSlash(path))
}
