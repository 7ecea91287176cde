package proofs

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var netfoxAutoload = regexp.MustCompile(`"name": "(\w+)",\s*"path": ROOT \+ "([^"]+)"`)

// withNetfox returns a project with netfox installed, and with the autoloads that enabling its plugin would add.
func withNetfox(t *testing.T, project files) files {
	t.Helper()
	addons := os.Getenv("NETFOX")
	if addons == "" {
		t.Skip("set NETFOX to the addons folder of a netfox checkout to run this")
	}
	project = maps.Clone(project)
	for _, folder := range []string{"netfox", "netfox.internals"} {
		for name, text := range readProject(t, filepath.Join(addons, folder)) {
			project["addons/"+folder+"/"+name] = text
		}
	}
	// On a busy machine it warns of late ticks, so only its errors are logged.
	project["project.godot"] += "[netfox]\nlogging/log_level=5\n[autoload]\n"
	for _, autoload := range netfoxAutoload.FindAllStringSubmatch(project["addons/netfox/netfox.gd"], -1) {
		project["project.godot"] += fmt.Sprintf("%s=\"*res://addons/netfox%s\"\n", autoload[1], autoload[2])
	}
	return project
}
