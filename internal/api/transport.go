package api

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// Transport is a peer of a lobby service. A player hosts it, and clients dial an account, so it has no address and no real port.
type Transport struct {
	// Name and Class are "" for a service that the table does not know.
	Name, Class string
	// Release is what messages call it, among the classes of the same name.
	Release string
	// Folder is its folder under addons/, or "" if it is built into the engine. From is the first release there that is known to have it.
	Folder string
	From   Release
	// OrderedIsReliable is set if it sends `unreliable_ordered` reliably.
	OrderedIsReliable bool
}

// otherService is what a method that only such peers have says of a class that is not known.
var otherService = &Transport{}

// Peer returns the library's peer of a class, or nil. Of several it is the one that the project has installed, or else the first.
func (t *Table) Peer(program *resolve.Program, class string) *Transport {
	for _, addon := range t.Addons {
		var first *Transport
		for _, peer := range addon.Peers {
			switch {
			case peer.Class != class:
			case peer.hasFolder(program) && (peer.From == nil || addon.Release.From(peer.From)):
				return peer
			case first == nil:
				first = peer
			}
		}
		if first != nil {
			return first
		}
	}
	return nil
}

// InPlaceOf returns the peer of the same class that the project has installed, if that rules this one out; or nil.
func (t *Table) InPlaceOf(program *resolve.Program, peer *Transport) *Transport {
	installed := t.Peer(program, peer.Class)
	if installed == nil || peer.hasFolder(program) || !installed.hasFolder(program) {
		return nil
	}
	if installed.From != nil && !slices.ContainsFunc(t.Addons, func(addon Addon) bool {
		return slices.Contains(addon.Peers, installed) && addon.Release.From(installed.From)
	}) {
		return nil
	}
	return installed
}

func (t *Transport) hasFolder(program *resolve.Program) bool {
	return t.Folder != "" && slices.ContainsFunc(program.FilesEnding(".gdextension"), func(res string) bool {
		return strings.Contains(res, "/addons/"+t.Folder+"/")
	})
}
