package engine

import "testing"

func TestWireSizeOf(t *testing.T) {
	for typ, want := range map[string]WireSize{
		"Vector3":            {Sizing: SizeBounded, Least: 16, Most: 16},
		"int":                {Sizing: SizeBounded, Least: 2, Most: 9},
		"Sprite2D":           {Sizing: SizeBounded, Least: 4, Most: 12},
		"PackedVector2Array": {Sizing: SizeVaries, Least: 8, Element: 8},
		"Variant":            {},
	} {
		if got := WireSizeOf(typ); got != want {
			t.Errorf("%s: got %+v, want %+v", typ, got, want)
		}
	}
}
