package netmodel

import "strings"

// PlacesOfObject returns where a spawner or a synchronizer can be.
func (g *Game) PlacesOfObject(object *Object) []Place { return g.placesOf(object.Value) }

// WirePath returns the path that packets carry for a place, which starts at the root of its network.
func (g *Game) WirePath(place Place) (path string, known bool) {
	network := networkAt(place.Path, g.Networks())
	if network == nil || network.Root == "" {
		return "", false
	}
	return strings.TrimPrefix(place.Path, network.Root), true
}
