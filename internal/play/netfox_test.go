package play

import (
	"os"
	"regexp"
	"testing"
)

// withNetfox adds the addon from $NETFOX, the addons folder of a checkout, with the autoloads that its plugin would register.
func withNetfox(t *testing.T, game files) files {
	t.Helper()
	folder := os.Getenv("NETFOX")
	if folder == "" {
		t.Skip("set NETFOX to the addons folder of a netfox checkout to run this")
	}
	for _, addon := range []string{"netfox", "netfox.internals"} {
		for name, text := range inFolder(t, folder+"/"+addon) {
			game["addons/"+addon+"/"+name] = text
		}
	}
	game["project.godot"] += "[autoload]\n"
	for _, autoload := range regexp.MustCompile(`"name": "(\w+)",\s+"path": ROOT \+ "(.+)"`).FindAllStringSubmatch(game["addons/netfox/netfox.gd"], -1) {
		game["project.godot"] += autoload[1] + `="*res://addons/netfox` + autoload[2] + "\"\n"
	}
	return game
}

func TestPlayNetfox(t *testing.T) {
	result := played(t, withNetfox(t, archived(t, "netfox")), Options{Clients: 2, LateJoin: true})
	expect(t, "alarms", alarms(result))
	if result.Summary.Joined != 2 || result.Summary.WatcherDelay == nil {
		t.Errorf("%d clients joined, and the watcher's delay is %v; want two, and a ship that others see move", result.Summary.Joined, result.Summary.WatcherDelay)
	}
}
