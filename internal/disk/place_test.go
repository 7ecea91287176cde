package disk

import (
	"strings"
	"testing"
	"testing/fstest"
)

func windowsVolumeOf(workDir, path string) *Volume {
	volume := newVolume(style{windows: true}, workDir, workDir, path)
	volume.FS = fstest.MapFS{"repo/game/a.gd": {}, "repo/server/b.gd": {}}
	return volume
}

func TestWindowsPaths(t *testing.T) {
	const drive, share = `C:\repo\game`, `\\nas\work\repo\game`
	for _, c := range []struct{ workDir, typed, shown, system string }{
		{drive, `.\a.gd`, "a.gd", `C:\repo\game\a.gd`},
		{drive, `..\server/b.gd`, "../server/b.gd", `C:\repo\server\b.gd`},
		{drive, `c:\REPO\Game\a.gd`, "a.gd", `C:\repo\game\a.gd`},
		{drive, `C:/repo/server/`, "../server", `C:\repo\server`},
		{drive, `C:a.gd`, "a.gd", `C:\repo\game\a.gd`},
		{drive, `\repo\server`, "../server", `C:\repo\server`},
		{drive, `..\..\..\..`, "../..", `C:\`},
		{drive, `\\?\C:\repo\game\a.gd`, "a.gd", `C:\repo\game\a.gd`},
		{drive, `d:\repo\game\a.gd`, "D:/repo/game/a.gd", `D:\repo\game\a.gd`},
		{drive, `\\nas\work\repo`, "//nas/work/repo", `\\nas\work\repo`},
		{drive, `\\nas\work`, "//nas/work/", `\\nas\work\`},
		{share, `..\server`, "../server", `\\nas\work\repo\server`},
		{share, `\\?\UNC\nas\work\repo\game\a.gd`, "a.gd", `\\nas\work\repo\game\a.gd`},
	} {
		volume := windowsVolumeOf(c.workDir, c.typed)
		name, err := volume.Name(c.typed)
		if shown, system := volume.Display(name), volume.Path(name); err != nil || shown != c.shown || system != c.system {
			t.Errorf("in %s, %s is shown as %s and lies at %s (%v), want %s and %s", c.workDir, c.typed, shown, system, err, c.shown, c.system)
		}
	}
}

func TestOneDriveAtATime(t *testing.T) {
	volume := windowsVolumeOf(`C:\repo`, `D:\repo`)
	if _, err := volume.Name("game"); err == nil || !strings.Contains(err.Error(), `game is not on D:\`) || volume.WorkDir() != "" {
		t.Errorf("the error is %v, and the working directory %q", err, volume.WorkDir())
	}
}

func TestUnixNamesMayLookLikeWindowsPaths(t *testing.T) {
	volume := newVolume(style{}, "/repo", "/repo", ".")
	volume.FS = fstest.MapFS{`repo/C:\a.gd`: {}}
	if name, err := volume.Name(`C:\a.gd`); err != nil || volume.Path(name) != `/repo/C:\a.gd` {
		t.Errorf("got %q, %v", name, err)
	}
}
