package api

import "slices"

// Three classes have the same name. docs/steam.md gives the source of each claim.
var (
	steamCurrent   = steamPeer("GodotSteam's current peer", "godotsteam", Release{4, 20})
	steamExtension = steamPeer("the steam-multiplayer-peer extension", "steam-multiplayer-peer", nil)
	steamModule    = steamPeer("GodotSteam's older engine module", "", nil)
)

func steamPeer(release, folder string, from Release) *Transport {
	return &Transport{Name: "Steam", Class: "SteamMultiplayerPeer", Release: release, Folder: folder, From: from, OrderedIsReliable: true}
}

// steam covers GodotSteam and those peers.
var steam = &Library{
	Name:    "Steam",
	Folders: []string{"godotsteam", "godotsteam_*", "steam-multiplayer-peer"},
	Signs:   []string{"SteamMultiplayerPeer", "steamInit", "steamInitEx", "createLobby", "joinLobby", "getSteamID", "Steam"},
	Peers:   []*Transport{steamCurrent, steamExtension, steamModule},
	Service: &Service{Singleton: "Steam", Settings: "steam", RunsCallbacks: "embed_callbacks"},
	Rows:    steamRows,
}

func steamRows() []Row {
	lobby := []ID{LobbyID}
	use := func(kind Kind, names string, use LobbyUse) []Row { return rows(kind, "", names, Row{Lobby: use}) }
	return slices.Concat(
		rows(Method, "", "host_with_lobby", Row{Does: StartsServer, Transport: steamCurrent, Lobby: LobbyUse{Does: OpensInLobby, Args: lobby}}),
		rows(Method, "", "connect_to_lobby", Row{Does: StartsClient, Transport: steamCurrent, Lobby: LobbyUse{Does: OpensInLobby, Args: lobby}}),
		// These two make and join the lobby themselves.
		rows(Method, "", "create_lobby", Row{Does: StartsServer, Transport: steamModule}),
		rows(Method, "", "connect_lobby", Row{Does: StartsClient, Transport: steamModule, Lobby: LobbyUse{Args: lobby}}),

		use(Method, "steamInit steamInitEx", LobbyUse{Does: StartsService}),
		use(Method, "run_callbacks", LobbyUse{Does: RunsCallbacks}),
		use(Method, "createLobby", LobbyUse{Does: CreatesLobby}),
		use(Method, "joinLobby", LobbyUse{Does: JoinsLobby, Args: lobby}),
		use(Method, "getLobbyOwner", LobbyUse{Does: ReadsOwner, Args: lobby, Result: AccountID}),
		use(Method, "getSteamID getLobbyMemberByIndex getFriendByIndex", LobbyUse{Result: AccountID}),

		use(Signal, "lobby_joined", LobbyUse{Does: EnteredLobby, Args: lobby}),
		use(Signal, "lobby_created", LobbyUse{Args: []ID{0, LobbyID}}),
		use(Signal, "lobby_match_list", LobbyUse{Args: lobby}),
		use(Signal, "join_requested lobby_message", LobbyUse{Args: []ID{LobbyID, AccountID}}),
		use(Signal, "lobby_invite", LobbyUse{Args: []ID{AccountID, LobbyID}}),
		use(Signal, "lobby_chat_update", LobbyUse{Args: []ID{LobbyID, AccountID, AccountID}}),
	)
}
