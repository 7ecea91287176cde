package integration

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// Every setting of the extension chooses what it runs, so an untrusted workspace may change none.
func TestVSCodeSettingsNeedTrust(t *testing.T) {
	var manifest struct {
		Capabilities struct {
			UntrustedWorkspaces struct{ RestrictedConfigurations []string }
		}
		Contributes struct {
			Configuration struct{ Properties map[string]any }
		}
	}
	must(t, json.Unmarshal([]byte(read(t, sourceRoot, "editors", "vscode", "package.json")), &manifest))
	settings := manifest.Contributes.Configuration.Properties
	if len(settings) == 0 {
		t.Fatal("the extension declares no settings")
	}
	for name := range settings {
		if !slices.Contains(manifest.Capabilities.UntrustedWorkspaces.RestrictedConfigurations, name) {
			t.Errorf("an untrusted workspace can set %s", name)
		}
	}
}

// A recorded address would send everyone to the mirror of whoever last changed the lock file.
func TestVSCodeLockFileNamesNoRegistry(t *testing.T) {
	if strings.Contains(read(t, sourceRoot, "editors", "vscode", "package-lock.json"), `"resolved"`) {
		t.Error("package-lock.json has download addresses; run npm install in editors/vscode, whose .npmrc omits them")
	}
}
