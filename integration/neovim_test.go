package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestNeovim(t *testing.T) {
	requireTools(t, "git", "nvim")
	requireRecentNeovim(t)
	setup := regexp.MustCompile("(?ms)^```lua\n(.*?)^```$").FindStringSubmatch(read(t, sourceRoot, "docs", "editors.md"))
	if setup == nil {
		t.Fatal("docs/editors.md has no Lua example")
	}
	home := newSandbox(t)
	home.write("init.lua", setup[1])

	game := newSandbox(t, install(t), "XDG_CONFIG_HOME="+home.dir, "XDG_DATA_HOME="+home.dir,
		"XDG_STATE_HOME="+home.dir, "XDG_CACHE_HOME="+home.dir)
	game.run("git", "init")
	game.writeGame(".")
	game.write("server/lobby.gd", serverScript+extraRPC)
	game.write("client/arena.tscn", spawnerScene)

	steps := filepath.Join(sourceDir(t), "integration", "testdata", "neovim.lua")
	read(t, steps) // Makes the script part of the test cache's key.
	output := game.run("nvim", "--headless", "-n", "-u", filepath.Join(home.dir, "init.lua"), "-l", steps)
	if !strings.Contains(output, "all steps passed") {
		t.Errorf("Neovim left before the last step:\n%s", output)
	}
}

func requireRecentNeovim(t *testing.T) {
	t.Helper()
	if _, err := newSandbox(t).try("nvim", "--clean", "--headless", "-c", "if has('nvim-0.11') | quit | else | cquit | endif"); err == nil {
		return
	}
	if os.Getenv("GDNETLINT_REQUIRE_TOOLS") != "" {
		t.Fatal("nvim is older than 0.11, and GDNETLINT_REQUIRE_TOOLS is set")
	}
	t.Skip("nvim is older than 0.11; .ci/run installs the tools")
}
