package runs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/role"
)

var maxFPSFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--(?:max|fixed)-fps[\s"',=]+(\d*)`) })

// ServerFPS returns the cap on a headless server's frame rate. It is 0 for one that is set but whose value is unknown.
func (g *Game) ServerFPS() (fps int, capped bool) {
	caps := func(value float64) bool { return value >= 1 && value < export.HeadlessFPS }
	for _, write := range g.Writes("max_fps") {
		if !write.On().Is("Engine") || flow.IsTestOrEditorCode(write.Func) || g.PeersAt(write.Func, write.Syntax)&role.Dedicated == 0 {
			continue
		}
		if value, known := write.Assigned().Number(); !known || caps(value) {
			return int(value), true
		}
	}
	for _, launch := range g.Export.HeadlessLaunches() {
		if flag := maxFPSFlag().FindStringSubmatch(launch.Text()); flag != nil {
			if value, err := strconv.Atoi(flag[1]); err != nil || caps(float64(value)) {
				return value, true
			}
		}
	}
	for _, setting := range slices.Backward(g.Settings.Variants("application", "run/max_fps")) {
		_, feature, _ := strings.Cut(setting.Key, ".")
		if value, _ := setting.Value.Float(); caps(value) && !slices.Contains([]string{"mobile", "android", "ios", "web"}, feature) {
			return int(value), true
		}
	}
	if len(g.Writes("low_processor_usage_mode_sleep_usec"))+len(g.Settings.Variants("application", "run/low_processor_mode_sleep_usec")) > 0 {
		return 0, true
	}
	return export.HeadlessFPS, false
}
