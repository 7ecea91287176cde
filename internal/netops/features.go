package netops

import (
	"strings"

	"gdnetlint/internal/resolve"
)

// DisplayTest reports whether a call and the value that it is compared with ask for a headless display.
func DisplayTest(call *resolve.Call, other *resolve.Value) bool {
	return call.Name == "get_name" && call.Engine("DisplayServer") && other.Const == "headless"
}

// FeatureTest reports whether a call is `OS.has_feature` with a [ServerFeature].
func FeatureTest(call *resolve.Call) bool {
	if call.Name != "has_feature" || !call.Engine("OS") {
		return false
	}
	feature, _ := call.Arg(0).Text()
	return ServerFeature(feature)
}

// ServerFeature reports whether a feature tag marks a dedicated server.
func ServerFeature(feature string) bool {
	feature = strings.ToLower(feature)
	return feature == "dedicated_server" || feature == "server" || feature == "headless" || feature == "dedicated"
}
