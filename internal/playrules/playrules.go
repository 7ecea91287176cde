// Package playrules holds the records of the rules that only a played session can break. They have no analyzers.
package playrules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/rules"
)

// Topic is the topic of every record here.
const Topic = "Seen in play"

// ForgedRequest is the one rule that costs a step of its own.
const ForgedRequest = "play-forged-request"

// All returns a record for each rule. Its severity is the gravest that its findings have.
func All() []*rules.Rule {
	record := func(name string, severity finding.Severity, summary, harm, quiet string) *rules.Rule {
		return &rules.Rule{Name: name, Topic: Topic, Severity: severity, Summary: summary, Harm: harm, Quiet: quiet}
	}
	return []*rules.Rule{
		record("play-engine-error", finding.Error, "Godot printed an error because of the network",
			"A peer refused or dropped a call, a spawn or an update, or a script failed while it handled one. What was sent is lost, and the peers drift apart. "+
				"Repeats on all peers, and the errors that follow from the first, are one finding.",
			"Errors that have nothing to do with the network are only counted. One that a race can explain, such as a packet for a node that was just freed, "+
				"is a note unless it goes on for seconds. So is most of what is printed as peers leave."),
		record("play-node-missing", finding.Error, "A networked node exists on some peers only",
			"Those who lack the node do not see it, and drop each RPC and update that names its path. "+
				"Let a MultiplayerSpawner that lists its scene watch its parent, or make it on every peer under the same name.",
			"The node must stay missing for a second and three round trips. A node whose synchronizer limits its visibility is left out, "+
				"as is a plain node that nothing ties to the network."),
		record("play-authority-differs", finding.Error, "Peers disagree on who owns a synchronizer or a spawner",
			"A peer takes updates and spawns only from the one that it holds to be the authority, and refuses the rest. "+
				"Authority is not replicated: set it on every peer, in the node's `_enter_tree`.",
			"The peers must disagree for a second and three round trips. Other kinds of node are not compared."),
		record("play-state-differs", finding.Warning, "A property that is replicated, or that players see, differs between peers",
			"Players see different games. A replicated value or a position comes to rest at different values, each peer has chosen a look for itself, "+
				"or something such as an animation changes for its owner and never for those who watch. "+
				"Change it only on its authority, and replicate it.",
			"Values that are still changing, and small differences in numbers, do not count. Nor do cameras, canvas layers, viewports and all below them, "+
				"or script variables that no synchronizer lists."),
		record("play-late-joiner", finding.Warning, "A peer that joins late lacks what the others have",
			"An RPC reaches only those who are there when it is sent, so the late joiner lacks a node, or sees a door shut that is open for all others. "+
				"Spawn with a MultiplayerSpawner, replicate the state or send it to each peer that connects, or refuse peers once the game has started. "+
				"A missing node or a value that shows is a warning, and another property or a `bool` variable is a note.",
			"All who were there must agree on the value. Other variables, such as counts and histories, are not compared. "+
				"A game may turn the late joiner away, and `late_join = false` under `[play]` leaves the step out."),
		record("play-leaver-stays", finding.Warning, "The character or the entry of a peer that has left remains",
			"The others go on seeing a player who is gone, and code that walks the list of players sends to a peer that does not exist. "+
				"Free the node and erase the entry in a handler of `multiplayer.peer_disconnected`.",
			"A character may be hidden, or take two seconds to go. An entry that is only a number, such as a score, is a note, "+
				"as is one in a dictionary that does not list every peer."),
		record("play-foreign-control", finding.Error, "One player's input drives another's character, or a peer looks through another's camera",
			"Every peer has a copy of each character, and each copy runs the same script. "+
				"Read the input, and switch the camera on, only `if is_multiplayer_authority()`. A wrong camera is an error, and foreign input a warning.",
			"A camera counts only just after a character arrives, since a dead player may watch on through another's. "+
				"A body must follow two different inputs, and stand clear of the others, since bodies push each other. A variable or an animation that follows is a note."),
		record(ForgedRequest, finding.Error, "The server obeys a request that one client makes in another's name",
			"A client repeated a request of its own with another player's id or node, and that player's state changed on the server. A cheater can do the same. "+
				"Act only for `multiplayer.get_remote_sender_id()`.",
			"It is tried only under the `competitive` profile, with two clients or more, for the `any_peer` RPCs that the session reached. "+
				"State that was changing anyway does not count."),
		record("play-expectation", finding.Error, "A scenario's expectation failed, or a peer crashed or hung",
			"The game did not do what the scenario expects, the scenario itself failed or never ended, or a peer's process died or stopped answering. "+
				"`--keep DIR` saves each peer's console.",
			"A peer that fails before there is a session is no finding: `play` then says how far it got, and exits with 2."),
		record("play-over-budget", finding.Error, "The server sends more than the budget",
			"Traffic that a link cannot carry turns into lag and loss. The finding points at the synchronizer or the RPC that sends the most. "+
				"Send less often, or only what has changed.",
			"There is no budget unless `--budget`, or `budget` under `[play]`, sets one. It counts the payload to all clients while the players play."),
	}
}

// Names returns the name of each rule.
func Names() []string {
	var names []string
	for _, rule := range All() {
		names = append(names, rule.Name)
	}
	return names
}
