package judge

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// noise is what rounding alone does to a number.
	noise = 1e-4
	// pixels and metres are how far apart two copies of a node may rest. Smoothing stops short, and physics pushes a copy out of the floor.
	pixels, metres = 12.0, 0.6
	// share is how much any other number may differ.
	share = 0.05
	// longestShown keeps a message on one line.
	longestShown = 60
)

// same reports whether two values are equal but for rounding.
func same(a, b any) bool { return within(a, b, func(float64) float64 { return noise }) }

// near reports whether a player would take two values of a property for the same.
func near(property string, a, b any) bool {
	if isPlace(property) {
		return within(a, b, func(float64) float64 { return reachOf(a) })
	}
	if strings.Contains(property, "rotation") && !strings.Contains(property, "degrees") {
		b = unwound(a, b)
	}
	return within(a, b, func(size float64) float64 { return share * max(1, size) })
}

// unwound returns the angles b less the whole turns that part them from a. lerp_angle may come to rest a turn away.
func unwound(a, b any) any {
	switch b := b.(type) {
	case float64:
		if a, isNumber := a.(float64); isNumber {
			return a + math.Remainder(b-a, 2*math.Pi)
		}
	case []any:
		if a, _ := a.([]any); len(a) == len(b) {
			angles := make([]any, len(b))
			for i := range b {
				angles[i] = unwound(a[i], b[i])
			}
			return angles
		}
	}
	return b
}

func isPlace(property string) bool {
	return strings.HasSuffix(property, "position") || strings.Contains(property, "position:") || strings.HasSuffix(property, "transform")
}

func reachOf(place any) float64 {
	parts, _ := place.([]any)
	if len(parts) > 0 {
		if origin, nested := parts[0].([]any); nested {
			parts = origin
		}
	}
	if len(parts) == 3 {
		return metres
	}
	return pixels
}

func within(a, b any, tolerance func(size float64) float64) bool {
	switch a := a.(type) {
	case float64:
		b, isNumber := b.(float64)
		if whole := a == math.Trunc(a) && b == math.Trunc(b); whole && tolerance(0) == share {
			return isNumber && a == b // Counts and ids are exact.
		}
		return isNumber && math.Abs(a-b) <= tolerance(math.Abs(a))
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, func(x, y any) bool { return within(x, y, tolerance) })
	case map[string]any:
		b, isMap := b.(map[string]any)
		for key, value := range a {
			if other, has := b[key]; !has || !within(value, other, tolerance) {
				return false
			}
		}
		return isMap && len(a) == len(b)
	}
	return a == b
}

// heading returns the direction from one place to another, or nil if they are not two different vectors.
func heading(from, to any) []float64 {
	a, _ := from.([]any)
	b, _ := to.([]any)
	if len(a) != len(b) || same(from, to) {
		return nil
	}
	var direction []float64
	length := 0.0
	for i := range a {
		x, _ := a[i].(float64)
		y, _ := b[i].(float64)
		direction, length = append(direction, y-x), math.Hypot(length, y-x)
	}
	for i := range direction {
		direction[i] /= length
	}
	return direction
}

func sameHeading(a, b []float64) bool {
	const parallel = 0.95
	if len(a) == 0 || len(a) != len(b) {
		return false
	}
	cosine := 0.0
	for i := range a {
		cosine += a[i] * b[i]
	}
	return cosine > parallel
}

// show writes a value as GDScript would.
func show(value any) string {
	var text string
	switch value := value.(type) {
	case float64:
		text = strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.2f", value), "0"), ".")
	case []any:
		var parts []string
		for _, part := range value {
			parts = append(parts, show(part))
		}
		text = "(" + strings.Join(parts, ", ") + ")"
	case string:
		text = `"` + value + `"`
	default:
		encoded, _ := json.Marshal(value) // It came from JSON.
		text = string(encoded)
	}
	if utf8.RuneCountInString(text) > longestShown {
		return string([]rune(text)[:longestShown]) + "..."
	}
	return text
}

func onlyNumbers(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) > 0 && !slices.ContainsFunc(value, func(part any) bool { return !onlyNumbers(part) })
	case map[string]any:
		return onlyNumbers(slices.Collect(maps.Values(value)))
	}
	_, isNumber := value.(float64)
	return isNumber
}
