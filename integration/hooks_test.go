package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPreCommitHooks(t *testing.T) {
	requireTools(t, "git", "pre-commit")
	source := publishSource(t)
	revision := source.run("git", "rev-parse", "HEAD")
	// pre-commit builds with a GOPATH of its own, which would hide the downloaded modules.
	modules := "GOMODCACHE=" + source.run("go", "env", "GOMODCACHE")

	adopt := func(t *testing.T, hook string, variables ...string) {
		game := newSandbox(t, append(variables, modules, "PRE_COMMIT_HOME="+t.TempDir())...)
		game.run("git", "init")
		game.write(".pre-commit-config.yaml", strings.NewReplacer(
			"https://github.com/OWNER/gdnetlint", "file://"+source.dir,
			"REVISION", revision,
			"id: gdnetlint", "id: "+hook,
		).Replace(examples(t, "repos:")[0]))
		game.run("pre-commit", "install")
		tryCommits(game)
	}
	t.Run("from source", func(t *testing.T) {
		t.Parallel()
		adopt(t, "gdnetlint")
	})
	t.Run("installed binary", func(t *testing.T) {
		t.Parallel()
		adopt(t, "gdnetlint-system", install(t))
	})
}

func TestPlainGitHook(t *testing.T) {
	requireTools(t, "git")
	game := newSandbox(t, install(t))
	game.run("git", "init")
	game.write(".git/hooks/pre-commit", examples(t, "#!/bin/sh")[0])
	game.run("chmod", "+x", ".git/hooks/pre-commit")
	tryCommits(game)
}

// The hook that builds from source runs `go install ./...`.
func TestOnlyOneProgramIsInstalled(t *testing.T) {
	programs := newSandbox(t).run("go", "list", "-C", sourceDir(t), "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if want := "gdnetlint/cmd/gdnetlint"; programs != want {
		t.Errorf("main packages:\n%s\nwant only %s", programs, want)
	}
}

// tryCommits makes good and bad commits in a repository that has a hook.
func tryCommits(game *sandbox) {
	game.writeGame("game")
	game.commitPasses()

	game.write("game/client/lobby.gd", clientScript+godot3Call)
	game.commitIsRefused("a mistake in the edited file", "godot3-name")

	game.write("game/server/lobby.gd", serverScript+extraRPC)
	game.commitIsRefused("a server edit that breaks the client", "rpc-set-mismatch", "game/client/lobby.gd")

	game.write("game/server/lobby.gd", serverScript+extraRPC)
	game.write("game/client/lobby.gd", clientScript+extraRPC)
	game.commitPasses()

	// Only the deleted file configures the spawner. The lobby names the scene, since one that is never used gets only notes.
	game.write("game/client/lobby.gd", clientScript+extraRPC+"\nconst ARENA = preload(\"res://arena.tscn\")\n")
	game.write("game/client/arena.tscn", spawnerScene)
	game.write("game/client/setup.gd", spawnerSetup)
	game.commitPasses()
	game.run("git", "rm", "game/client/setup.gd")
	game.commitIsRefused("a commit that only deletes a file", "empty-spawn-path")
}

func (s *sandbox) commitPasses() {
	s.t.Helper()
	s.run("git", "add", ".")
	s.run("git", "commit", "-m", "Good")
}

func (s *sandbox) commitIsRefused(change string, wanted ...string) {
	s.t.Helper()
	s.run("git", "add", ".")
	output, err := s.try("git", "commit", "-m", "Bad")
	if err == nil {
		s.t.Fatalf("the hook accepted %s:\n%s", change, output)
	}
	for _, text := range wanted {
		if !strings.Contains(output, text) {
			s.t.Errorf("the refusal of %s lacks %q:\n%s", change, text, output)
		}
	}
	s.run("git", "reset", "--hard")
}

// install builds gdnetlint, and returns a setting of PATH that finds it.
func install(t *testing.T) string {
	bin := newSandbox(t)
	bin.run("go", "build", "-C", sourceDir(t), "-o", bin.dir, "./cmd/gdnetlint")
	return "PATH=" + bin.dir + string(os.PathListSeparator) + os.Getenv("PATH")
}

// publishSource commits the files that build gdnetlint, as they are on disk, to a new repository.
func publishSource(t *testing.T) *sandbox {
	source, root := newSandbox(t), sourceDir(t)
	const template = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{println .}}{{end}}` +
		`{{range .EmbedFiles}}{{$.Dir}}/{{println .}}{{end}}{{end}}`
	for path := range strings.Lines(source.run("go", "list", "-C", root, "-deps", "-f", template, "./cmd/gdnetlint")) {
		name, err := filepath.Rel(root, strings.TrimSpace(path))
		must(t, err)
		source.write(name, read(t, root, name))
	}
	for _, name := range []string{"go.mod", "go.sum", ".pre-commit-hooks.yaml"} {
		source.write(name, read(t, root, name))
	}
	source.run("git", "init")
	source.commitPasses()
	return source
}
