// Package netmodel answers the questions of multiplayer: where a node lies at
// run time, who runs a line, and what crosses the wire.
//
// Every answer can be unknown. Each is worked out when first asked for, so a
// [Game] is not safe for concurrent use.
//
// A file's first word is its topic:
//
//	game          the Game, which holds every answer
//	node          where nodes are at run time, and the code that adds them
//	reach         which peers get to a line
//	guard         what a condition says of the peer that evaluates it
//	authority     who owns a node, and the scenes that each player has one of
//	connection    starting, assigning and closing peers; joining and leaving
//	rpc           RPC tables, sends, and who receives them
//	sender        whether the sender's id is valid at a line
//	trust         what a client can make the server do
//	spawn         spawners, and the nodes that they replicate
//	synchronizer  synchronizers, and the properties that they replicate
//	pairing       which server a client meets, and which scripts meet there
//	export        export presets and headless servers
//
// The other files serve several topics. Look there before writing a helper:
//
//	callbacks  when the engine runs a function: at the start, on each frame, on input
//	memo       keeping an answer
//	offstage   tests and editor code, which are no part of the game
//	own_id     whether an expression is the local peer's id
//	syntax     walking functions, and looking through local variables
//	trace      where a value goes, through locals, calls and signals
//	words      the words of a name
package netmodel
