package netops

import (
	"strings"

	"gdnetlint/internal/resolve"
)

func DisplayTest(call *resolve.Call, other *resolve.Value) bool {
	return call.Name == "get_name" && call.Engine("DisplayServer") && other.Const == "headless"
}

func FeatureTest(call *resolve.Call) bool {
	if call.Name != "has_feature" || !call.Engine("OS") {
		return false
	}
	feature, _ := call.Arg(0).Text()
	return ServerFeature(feature)
}

func ServerFeature(feature string) bool {
	feature = strings.ToLower(feature)
	return feature == "dedicated_server" || feature == "server" || feature == "headless" || feature == "dedicated"
}
