package play

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
)

// Choose returns the server's project and the client's, among the projects of a path and their partners. They are one for most games.
func Choose(games []*model.Game) (server, client *model.Game, err error) {
	var servers, clients []*model.Game
	for _, game := range games {
		for _, member := range game.WithPartners() {
			if member.Ops.Serves() && !slices.Contains(servers, member) {
				servers = append(servers, member)
			}
			if member.Ops.Joins() && !slices.Contains(clients, member) {
				clients = append(clients, member)
			}
		}
	}
	// A client that can also host is played against the server that was written for it.
	if len(servers) == 2 && len(clients) == 1 && len(clients[0].Partners()) == 1 {
		servers = slices.DeleteFunc(servers, func(game *model.Game) bool { return game == clients[0] })
	}
	for _, game := range slices.Concat(servers, clients) {
		if err := needsService(game); err != nil && len(servers) <= 1 && len(clients) <= 1 {
			return nil, nil, err
		}
	}
	switch {
	case len(games) == 0:
		return nil, nil, errors.New("there is no Godot 4 project to play")
	case len(servers) == 0 || len(clients) == 0:
		for _, game := range slices.Concat(servers, clients) {
			if err := opensInCSharp(game); err != nil {
				return nil, nil, err
			}
		}
		return nil, nil, lacking(len(servers) == 0)
	case len(servers) > 1 || len(clients) > 1:
		var names []string
		for _, game := range slices.Concat(servers, clients) {
			if !slices.Contains(names, game.Name()) {
				names = append(names, game.Name())
			}
		}
		return nil, nil, fmt.Errorf("play takes one game, or one server and its client, and here are `%s`; name the folder of one", strings.Join(names, "`, `"))
	}
	for _, game := range []*model.Game{servers[0], clients[0]} {
		if err := cmp.Or(opensInCSharp(game), startsWithCSharp(game)); err != nil {
			return nil, nil, err
		}
		if game.Loose {
			return nil, nil, fmt.Errorf("`%s` has no project.godot, so Godot cannot run it", game.Name())
		}
		if len(game.Settings.Variants("application", "run/main_scene")) == 0 {
			return nil, nil, fmt.Errorf("`%s` has no main scene, so Godot cannot run it", game.Name())
		}
		if !slices.ContainsFunc(game.Ops.Endpoints(), redirectable) {
			return nil, nil, fmt.Errorf("`%s` connects through neither ENet nor WebSocket, and play cannot stand in for another service", game.Name())
		}
	}
	return servers[0], clients[0], nil
}

func redirectable(endpoint *netops.Endpoint) bool {
	return endpoint.Transport != "WebRTC" && endpoint.Service == nil
}

// needsService refuses a game that can host, or join, only through a lobby service.
func needsService(game *model.Game) error {
	endpoints := game.Ops.Endpoints()
	for _, endpoint := range endpoints {
		replaces := func(other *netops.Endpoint) bool { return other.Serves == endpoint.Serves && redirectable(other) }
		if endpoint.Service == nil || endpoint.Transport == "" || slices.ContainsFunc(endpoints, replaces) {
			continue
		}
		verb, at := "joins", endpoint.At()
		if endpoint.Serves {
			verb = "hosts"
		}
		return fmt.Errorf("`%s` %s only through %s, as at %s:%d, and play cannot stand in for %[3]s, which needs an account for each player; "+
			"give the game a way to host and join over ENet too, and play takes that", game.Name(), verb, endpoint.Transport, path.Base(at.File.Path), at.Line())
	}
	return nil
}

func lacking(server bool) error {
	call := "create_client"
	if server {
		call = "create_server"
	}
	return fmt.Errorf("no script here or in a project nearby calls `%s`, so there is no session to play", call)
}
