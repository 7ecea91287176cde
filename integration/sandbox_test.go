package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const sourceRoot = ".."

func requireTools(t *testing.T, names ...string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these tests need a POSIX system")
	}
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			continue
		}
		if os.Getenv("GDNETLINT_REQUIRE_TOOLS") != "" {
			t.Fatalf("%s is not on PATH, and GDNETLINT_REQUIRE_TOOLS is set", name)
		}
		t.Skipf("%s is not on PATH; .ci/run installs the tools", name)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sandbox is a folder whose commands see neither the user's git settings nor a surrounding hook or CI job.
type sandbox struct {
	t   *testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T, variables ...string) *sandbox {
	inherited := slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(GIT_|GITHUB_|PRE_COMMIT|SKIP=)`).MatchString)
	own := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "NO_COLOR=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	return &sandbox{t, t.TempDir(), slices.Concat(inherited, own, variables)}
}

func (s *sandbox) try(name string, args ...string) (string, error) {
	command := exec.CommandContext(s.t.Context(), name, args...)
	command.Dir, command.Env = s.dir, s.env
	output, err := command.CombinedOutput()
	return string(output), err
}

func (s *sandbox) run(name string, args ...string) string {
	s.t.Helper()
	output, err := s.try(name, args...)
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(output)
}

func (s *sandbox) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func sourceDir(t *testing.T) string {
	dir, err := filepath.Abs(sourceRoot)
	must(t, err)
	return dir
}

// examples returns the code blocks in the page on hooks and CI that contain the marker.
func examples(t *testing.T, marker string) []string {
	t.Helper()
	var blocks []string
	page := read(t, sourceRoot, "docs", "hooks-and-ci.md")
	for _, match := range regexp.MustCompile("(?ms)^```\\w+\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		if strings.Contains(match[1], marker) {
			blocks = append(blocks, match[1])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("no documented example contains %q", marker)
	}
	return blocks
}
