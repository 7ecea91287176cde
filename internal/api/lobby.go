package api

// LobbyUse is a member's part in a lobby service.
type LobbyUse uint8
