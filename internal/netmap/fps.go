package netmap

import (
	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/role"
)

// serverFPS returns 0 for a rate that is unknown.
func (b *builder) serverFPS(g *model.Game) (fps float64, basis string) {
	basis = "it follows the host's display"
	if g.Export.Headless() != nil {
		switch limit, capped := g.Runs.ServerFPS(); {
		case !capped:
			return export.HeadlessFPS, "headless, with no cap"
		case limit > 0:
			return float64(limit), "headless, with a cap"
		}
		basis = "it is set at run time"
	} else if limit := frameCap(g, role.Server); limit > 0 {
		return limit, "the cap in max_fps"
	}
	if b.FPS > 0 {
		return b.FPS, "given with --fps"
	}
	return 0, basis
}

func (b *builder) clientFPS(g *model.Game) float64 {
	if partners := g.Partners(); !g.Ops.Joins() && len(partners) == 1 {
		g = partners[0]
	}
	if limit := frameCap(g, role.Client); limit > 0 && roleOf(g) != "server" {
		return limit
	}
	return b.FPS
}

// frameCap returns the one value that max_fps has on some peers, or 0.
func frameCap(g *model.Game, peers role.Set) float64 {
	var limit float64
	for _, write := range g.Writes("max_fps") {
		if !write.On().Is("Engine") || flow.IsTestOrEditorCode(write.Func) || g.Runs.PeersAt(write.Func, write.Syntax)&peers == 0 {
			continue
		}
		value, known := write.Assigned().Number()
		if !known || !isFPS(value) || limit > 0 && value != limit {
			return 0
		}
		limit = value
	}
	if setting := g.Settings.Section("application").Property("run/max_fps"); setting != nil && limit == 0 {
		if value, _ := setting.Value.Float(); isFPS(value) {
			return value
		}
	}
	return limit
}

func isFPS(value float64) bool { return value >= 1 && value <= MostFPS }

// MostFPS is the highest frame rate that the estimate accepts.
const MostFPS = 10000

// physicsTicks returns how often a second the game's physics runs.
func physicsTicks(g *model.Game) float64 {
	if setting := g.Settings.Section("physics").Property("common/physics_ticks_per_second"); setting != nil {
		if value, _ := setting.Value.Float(); isFPS(value) {
			return value
		}
	}
	return 60
}
