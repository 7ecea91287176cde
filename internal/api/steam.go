package api

import "slices"

// steam covers GodotSteam and the three classes that are called SteamMultiplayerPeer.
var steam = &Library{
	Name:    "Steam",
	Folders: []string{"godotsteam", "godotsteam_*", "steam-multiplayer-peer"},
	Signs:   []string{"SteamMultiplayerPeer", "steamInit", "steamInitEx", "createLobby", "joinLobby", "getSteamID", "Steam"},
	Rows: func() []Row {
		return slices.Concat(
			rows(Method, "", "host_with_lobby create_lobby", Row{Does: StartsServer}),
			rows(Method, "", "connect_to_lobby connect_lobby", Row{Does: StartsClient}),
		)
	},
}
