package taint

import (
	"slices"

	"gdnetlint/internal/netops"
)

// CosmeticName reports whether a name sounds like something that is only seen or heard. Names are weak evidence.
func CosmeticName(name string) bool {
	return netops.HasWord(name, func(word string) bool {
		switch word {
		case "label", "text", "sound", "sfx", "vfx", "fx", "audio", "music", "anim", "animation", "particle", "particles", "effect", "tween", "sprite",
			"color", "colour", "icon", "bar", "hud", "ui", "popup", "decal", "tracer", "trail", "flash", "shake", "indicator", "marker", "cursor",
			"camera", "spring", "timer":
			return true
		}
		return false
	})
}

// VitalKind reports whether a property's name says that it holds health, score, inventory or position.
func VitalKind(propertyName string) (ChangeKind, bool) {
	parts := netops.WordsOf(propertyName)
	if len(parts) == 0 || CosmeticName(propertyName) {
		return ChangesOther, false
	}
	last := parts[len(parts)-1]
	if len(parts) > 1 && slices.Contains([]string{"count", "amount", "value", "total", "left", "points"}, last) {
		if parts[len(parts)-2] == "hit" && last == "points" {
			return ChangesHealth, true
		}
		parts = parts[:len(parts)-1]
		last = parts[len(parts)-1]
	}
	switch last {
	case "health", "hp", "hitpoints", "lives", "life", "armor", "armour", "shield":
		return ChangesHealth, true
	case "score", "scores", "kills", "deaths", "xp", "experience", "wins":
		return ChangesScore, true
	case "inventory", "inventories", "items", "ammo", "coins", "gold", "money", "cash", "currency", "credits", "gems":
		return ChangesInventory, true
	case "points":
		return ChangesScore, len(parts) == 1
	case "position", "pos", "transform", "velocity":
		// A place that is aimed at or remembered is not where the node is.
		if len(parts) == 1 || len(parts) == 2 && slices.Contains([]string{"global", "linear", "sync", "synced", "net", "network", "networked", "player"}, parts[0]) {
			return ChangesPosition, true
		}
	}
	return ChangesOther, false
}
