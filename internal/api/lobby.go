package api

// Service is what a library with lobbies has beside its rows.
type Service struct {
	// Singleton is the native object that has the lobbies' methods and signals.
	Singleton string
	// Settings is its section of project.godot. A key there that ends in RunsCallbacks makes it run them by itself.
	Settings, RunsCallbacks string
}

// LobbyUse is a member's part in a lobby service.
type LobbyUse struct {
	Does LobbyAct
	// Args says what a method takes or a signal gives, and Result what a method returns.
	Args   []ID
	Result ID
}

// Arg returns what kind of id an argument is, or 0.
func (u LobbyUse) Arg(index int) ID {
	if index < len(u.Args) {
		return u.Args[index]
	}
	return 0
}

// LobbyAct is what a method of a lobby service does, or what its signal tells.
type LobbyAct uint8

// The acts.
const (
	_ LobbyAct = iota
	// StartsService makes it run its own callbacks too, if an argument is true.
	StartsService
	// RunsCallbacks emits the signals of all that has happened since the last call.
	RunsCallbacks
	// CreatesLobby and JoinsLobby only send a request. EnteredLobby is the answer to both.
	CreatesLobby
	JoinsLobby
	EnteredLobby
	// ReadsOwner and OpensInLobby, which starts a peer, work only for a member of the lobby.
	ReadsOwner
	OpensInLobby
)

// ID is a kind of number that a lobby service gives out. None is a peer's id.
type ID uint8

// The kinds of id.
const (
	_ ID = iota
	AccountID
	LobbyID
)

// LobbyNames returns the names of the addon's members that do something, in the order of its rows.
func (l *Library) LobbyNames(act LobbyAct) (names []string) {
	for _, row := range l.Rows() {
		if row.Lobby.Does == act {
			names = append(names, row.Name)
		}
	}
	return names
}
