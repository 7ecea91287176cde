package integration

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	releaseVersion = "1.2.3"
	platform       = runtime.GOOS + "_" + runtime.GOARCH
	// bundledProgram is where the Godot plugin looks for its program.
	bundledProgram = "addons/gdnetlint/bin/" + platform + "/gdnetlint"
)

func TestRelease(t *testing.T) {
	requireTools(t, "git", "goreleaser", "tar", "unzip")
	dist := buildRelease(t)

	t.Run("archive", func(t *testing.T) {
		user := newSandbox(t)
		user.run("tar", "-xzf", download(t, dist, "gdnetlint_VERSION_"+runtime.GOOS+"_ARCH.tar.gz"))
		if got := user.run("./gdnetlint", "--version"); got != "gdnetlint v"+releaseVersion {
			t.Errorf("the program calls itself %q", got)
		}
		if output := user.run("./gdnetlint", "--fail-on=never", "fixtures/demo"); !strings.Contains(output, "rpc-set-mismatch") {
			t.Errorf("the demo gives:\n%s", output)
		}
		checkPages(t, os.DirFS(user.dir))
	})

	t.Run("Godot plugin", func(t *testing.T) {
		user := newSandbox(t)
		user.writeGame(".")
		user.run("unzip", download(t, dist, "gdnetlint-godot-plugin_VERSION_"+runtime.GOOS+"_ARCH.zip"), "-d", "client")
		client := filepath.Join(user.dir, "client")
		want := slices.Concat(
			filesUnder(t, filepath.Join(sourceRoot, "editors", "godot"), "addons"),
			[]string{bundledProgram, "addons/gdnetlint/LICENSE", "lobby.gd", "main.tscn", "project.godot"})
		slices.Sort(want)
		if got := filesUnder(t, client, "."); !slices.Equal(got, want) || !slices.Contains(got, "addons/gdnetlint/bin/.gdignore") {
			t.Errorf("the project holds %q, want %q with a .gdignore over the program", got, want)
		}
		// The plugin's own files must add neither a finding nor a line about what was left out.
		output := user.run(filepath.Join(client, bundledProgram), "--addons", "--disable=missing-disconnect-handler")
		if !strings.HasSuffix(output, "no findings.") || strings.Contains(output, "\n") {
			t.Errorf("a clean game with the plugin gives:\n%s", output)
		}
	})
}

// buildRelease releases a copy of the working tree for this platform alone, and returns the folder of the downloads.
func buildRelease(t *testing.T) string {
	// With the release's own flags, the hooks and the builds share their compiled packages.
	source := newSandbox(t, "GOFLAGS=-trimpath", "CGO_ENABLED=0")
	listed := source.run("git", "-C", sourceDir(t), "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		// git also lists a file that is deleted and not yet staged.
		if text, err := os.ReadFile(filepath.Join(sourceRoot, name)); !os.IsNotExist(err) {
			must(t, err)
			source.write(name, string(text))
		}
	}
	config := read(t, sourceRoot, ".goreleaser.yaml")
	config = regexp.MustCompile(`goos: \[.*\]`).ReplaceAllString(config, "goos: ["+runtime.GOOS+"]")
	config = regexp.MustCompile(`goarch: \[.*\]`).ReplaceAllString(config, "goarch: ["+runtime.GOARCH+"]")
	source.write(".goreleaser.yaml", config+"snapshot:\n  version_template: "+releaseVersion+"\n")
	source.run("goreleaser", "release", "--snapshot")
	return filepath.Join(source.dir, "dist")
}

// download returns the file that docs/install.md tells users to get.
func download(t *testing.T, dist, documented string) string {
	if !strings.Contains(read(t, sourceRoot, "docs", "install.md"), "`"+documented+"`") {
		t.Errorf("docs/install.md does not name %s", documented)
	}
	name := strings.NewReplacer("VERSION", releaseVersion, "ARCH", runtime.GOARCH).Replace(documented)
	if !strings.Contains(read(t, dist, "checksums.txt"), name) {
		t.Errorf("%s has no checksum", name)
	}
	return filepath.Join(dist, name)
}

func filesUnder(t *testing.T, root, folder string) []string {
	var names []string
	must(t, fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	slices.Sort(names)
	return names
}

var (
	pageLink = regexp.MustCompile(`\]\(([^)#:\s]+)(?:#[^)]*)?\)`)
	pagePath = regexp.MustCompile("(?m)(?:^|[\\s`'\"=])(?:\\./)?([\\w.*-]+(?:/[\\w.*-]*)*)")
	// examplePart marks a path that the reader is to make, or to fill in.
	examplePart = regexp.MustCompile(`my[-_]rule|RULE|NAME|\.\.\.`)
)

// checkPages follows every link in the archive's pages, and every path that starts in the repository's root.
func checkPages(t *testing.T, archive fs.FS) {
	tracked, err := exec.CommandContext(t.Context(), "git", "-C", sourceRoot, "ls-tree", "--name-only", "HEAD").Output()
	must(t, err)
	roots := append(strings.Fields(string(tracked)), "completions")
	// The pages speak of a game's .gitignore, not of this one.
	roots = slices.DeleteFunc(roots, func(name string) bool { return strings.HasPrefix(name, ".git") && name != ".github" })
	for _, pattern := range []string{"*.md", "docs/*.md", "editors/*/*.md"} {
		pages, err := fs.Glob(archive, pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("the archive has no %s: %v", pattern, err)
		}
		for _, page := range pages {
			text, err := fs.ReadFile(archive, page)
			must(t, err)
			for _, link := range pageLink.FindAllStringSubmatch(string(text), -1) {
				if _, err := fs.Stat(archive, path.Join(path.Dir(page), link[1])); err != nil {
					t.Errorf("%s links to %s, which is not in the archive", page, link[1])
				}
			}
			for _, word := range pagePath.FindAllStringSubmatch(string(text), -1) {
				root, _, _ := strings.Cut(word[1], "/")
				if !slices.Contains(roots, root) || examplePart.MatchString(word[1]) {
					continue
				}
				if found, _ := fs.Glob(archive, strings.TrimRight(word[1], "./")); len(found) == 0 {
					t.Errorf("%s mentions %s, which is not in the archive", page, word[1])
				}
			}
		}
	}
}
