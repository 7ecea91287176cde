package blame

import (
	"regexp"
	"strings"

	"gdnetlint/internal/console"
	"gdnetlint/internal/lazy"
)

// harm is what a message says of the game.
type harm uint8

const (
	// The zero harm may have cost something, unless a peer was leaving.
	_ harm = iota
	// lost means that a call, a spawn or a state is surely lost. lostInSession is the same, unless a peer was leaving.
	lost
	lostInSession
	// aborted is a function that stopped halfway.
	aborted
	// racy is printed by correct games too, when a packet races a spawn, a despawn or a leaver. It is a loss if it persists.
	racy
	// idle is a question to the network outside a session, which correct games ask for a frame or two.
	idle
	harmless
)

// topic is what went wrong. Messages of one topic about one subject have one cause.
type topic string

const (
	nodeMissing    topic = "node missing"
	unknownPath    topic = "unknown path"
	lookupFailed   topic = "lookup failed"
	spawnerMissing topic = "spawner missing"
	reservedName   topic = "reserved name"
	spawnFailed    topic = "spawn failed"
	notReady       topic = "not ready"
	spawnedEarly   topic = "spawned early"
	noNetID        topic = "no network id"
	checksum       topic = "checksum"
	arguments      topic = "arguments"
	badProperty    topic = "bad property"
	noSession      topic = "no session"
	noEndpoint     topic = "no endpoint"
	syncIgnored    topic = "sync ignored"
)

// wording is one of Godot's messages, in every version's spelling.
type wording struct {
	// pattern may capture path, base (what path is relative to), name, method and property.
	pattern string
	// raisedIn, if set, is the engine's function that prints it, for a text that says nothing alone.
	raisedIn string
	topic    topic
	harm     harm
	// says and help are the finding's. They may hold {node}, {name}, {method}, {property} and {peers}.
	says, help string
	// rules names the static rules that explain it, the likeliest first. If it is "", the rules' own records say.
	rules string
	// anywhere is set when the mistake need not be near the line that printed the message.
	anywhere bool
	// sites lists the lines to blame when no script was running.
	sites func(*Source, *sighting) []site
	// trails is set when the engine prints it right after a more telling message, and echoes holds the topics that lead to it later.
	trails bool
	echoes []topic

	compiled lazy.Value[*regexp.Regexp]
}

const (
	missingRules = "scene-not-spawnable empty-spawn-path unresolved-spawn-path spawn-before-load rpc-in-spawn-ready rpc-node-missing " +
		"spawn-on-client spawned-node-moved spawn-function role-before-peer rpc-in-peer-connected"
	missingHelp   = "have a spawner replicate the node, or add it under the same name on every peer before anything is sent to it"
	missingSays   = "`{node}` did not exist on {peers} when a packet for it arrived"
	unnamedSays   = "a packet reached {peers} for a node that was not there"
	raceHelp      = "a few of these are normal when a packet crosses a spawn, a despawn or a leaver; if they keep coming, "
	sameAuthority = "set the authority in `_enter_tree` or in the `spawn_function`, the same on every peer"
	spawnHelp     = "set `spawn_function` on every peer before connecting, and have it take one argument and return a node that is not yet in the tree"
)

var spawnTopics = []topic{reservedName, spawnFailed, notReady, spawnerMissing, nodeMissing}

// packetsNode is a `Node not found` for a path in a packet, and ownLookup one from the game's own get_node.
var packetsNode, ownLookup = &wording{
	pattern: nodeNotFound, topic: nodeMissing, harm: racy, says: missingSays, help: missingHelp, rules: missingRules,
	sites: addingSites, echoes: spawnTopics,
}, &wording{
	pattern: nodeNotFound, says: "`{node}` did not exist on {peers} when this line looked for it",
	help:  "a peer's node can be absent before its spawn arrives and after it has left; use `get_node_or_null` and check the result",
	rules: "unchecked-leaver-node " + missingRules, sites: addingSites, echoes: spawnTopics,
}

// misnamedNode is either message of a packet's missing node, when a name in its path is generated. No race is behind that.
var misnamedNode = &wording{
	pattern: `^(?:Node not found: "?|Failed to get (?:path from RPC|cached path): )(?P<path>[^"]*?)"?(?: \(relative to "?(?P<base>[^"]*?)"?\))?\.?$`, topic: nodeMissing, harm: lost,
	says: "`{node}` has a generated name in its path, which differs between peers, so its packets are lost on {peers}",
	help: "give the node a name that every peer agrees on, or call `add_child(node, true)`", rules: "auto-node-name", sites: misnamingSites, echoes: spawnTopics,
}

const nodeNotFound = `^Node not found: "?(?P<path>[^"]*?)"?(?: \((?:relative to|absolute path attempted from) "?(?P<base>[^"]*?)"?\))?\.?$`

// otherEngineError and otherScriptError stand for the network's messages that have no wording of their own.
var otherEngineError, otherScriptError = &wording{}, &wording{
	harm: aborted, says: "this line fails on {peers} when the network runs it: {text}",
	help: "check what it needs on that peer, where a node or a value may not have arrived yet, or may exist on the server only",
}

// foreseenScriptError is one that a static finding on its line foretells.
var foreseenScriptError = &wording{harm: aborted}

// replacedObject is the animation system's, and is the network's only where a synchronizer is known to list an object.
var replacedObject = &wording{
	pattern: `^Condition "playback(_new)?\.is_null`, harm: lost, anywhere: true, rules: "sync-object-property",
	says: "a replicated object arrives on {peers} as a mere id, which breaks the state machine that had it",
}

// bareCheck matches the engine's messages that only quote a failed test.
var bareCheck = &wording{pattern: `^(Condition "|Parameter "|Index |Method/function failed)`}

// wordings is tried in order. Quotes are optional, since a shell eats them.
var wordings = []*wording{
	// Nodes that packets are for.
	{
		pattern: `^Failed to get (?:path from RPC|cached path): (?P<path>.*?)\.?$`, topic: nodeMissing, harm: racy,
		says: "`{node}` did not exist on {peers} when an RPC for it arrived", help: missingHelp, rules: missingRules, sites: addingSites, echoes: spawnTopics,
	},
	{
		pattern: `^Failed to get cached node|^ID \d+ not found in cache`, topic: unknownPath, harm: racy, trails: true, echoes: spawnTopics,
		says: unnamedSays, help: raceHelp + missingHelp, rules: "spawn-before-load",
	},
	{
		pattern: `^Parameter "node" is null|^Condition "(node == nullptr|!node)" is true|Requested node was not found`, topic: lookupFailed, harm: racy, trails: true,
		echoes: []topic{nodeMissing, unknownPath, spawnFailed}, says: unnamedSays, help: raceHelp + missingHelp,
	},
	{
		pattern: `^Parameter "spawner" is null|^Condition "!spawner" is true\. Returning: ERR_DOES_NOT_EXIST`, topic: spawnerMissing, harm: lostInSession,
		says:  "a spawn reached {peers} before its spawner existed there, so it and all later spawns of that spawner are lost",
		help:  "spawn only after each client has said that it has loaded the scene, or have a spawner replicate the level itself",
		rules: "spawn-before-load", sites: spawnSites, echoes: []topic{nodeMissing},
	},

	// Spawners.
	{
		pattern: `^Unable to auto-spawn node with reserved name: (?P<name>\S*?)\.?(?: |$)`, topic: reservedName, harm: lost,
		says: "`{name}` has a generated name, so its spawner does not replicate it", help: "give the node a unique name, or call `add_child(node, true)`",
		rules: "auto-node-name", sites: unnamedSites,
	},
	{
		pattern: `^Cannot find spawn node`, topic: spawnFailed, harm: lost, anywhere: true, sites: spawnSites,
		says: "the spawner's `spawn_path` names no node, so nothing is spawned", help: "point `spawn_path` at the node to spawn under; it is relative to the spawner",
	},
	{
		pattern: `^Custom spawn requires|^Failed to call spawn function|^The spawn function must return|^The '?spawn_function'? callable must return`,
		topic:   spawnFailed, harm: lost, anywhere: true, trails: true, sites: spawnSites,
		says: "the spawner's `spawn_function` is missing or fails on {peers}, so the node is not spawned there", help: spawnHelp,
	},
	{
		pattern: `^Spawn limit reached`, topic: spawnFailed, anywhere: true, sites: spawnSites,
		says: "the spawner has reached its `spawn_limit`, so the node is not spawned", help: "raise `spawn_limit`, or set it to 0 for no limit",
	},
	{
		pattern: `out of bounds \(spawnable_scenes\.size|^Invalid spawnable scene`, topic: spawnFailed, harm: lost, sites: spawnSites,
		says: "the spawner on {peers} does not list the scene that was spawned", help: "give the spawner the same Auto Spawn List on every peer",
	},
	{
		pattern: `^Condition "!is_inside_tree\(\) \|\| !get_multiplayer`, harm: lostInSession, sites: spawnSites,
		says: "`spawn()` is called on {peers}, which is not the spawner's authority or has no session", help: "call `spawn()` on the server only",
	},
	{
		pattern: `^Condition "parent->has_node\(name\)"`, topic: spawnFailed, harm: lost, sites: clientsAddSites, rules: "spawn-on-client role-before-peer",
		says: "a spawn is refused on {peers}, where a node of that name already exists, and that copy is never synchronized",
		help: "add the node on the server only, and leave it to the spawner on clients", echoes: []topic{spawnedEarly},
	},
	{
		pattern: `^Condition "!_has_authority\(spawner\)"`, topic: spawnedEarly, sites: earlySpawnSites, rules: "role-before-peer spawn-on-client",
		says: "a spawner on {peers} tracks a node that was added while that peer was its authority, which it no longer is",
		help: "add nodes under a spawner only once the server is started, and do not change the authority of a spawner that has spawned",
	},
	{
		pattern: `^An error happened during last spawn`, topic: notReady, harm: lost, sites: movingSites, rules: "spawned-node-moved spawn-function",
		says: "a node under a spawner did not become ready again, so it is not spawned on clients",
		help: "free the node and spawn a new one, or call `request_ready()` before adding it again", echoes: []topic{spawnFailed},
	},
	{
		pattern: `^Condition "!spawn_queue\.has|^Signal '?ready'? is already connected.*SceneReplicationInterface|^Condition "tobj\.spawner != ObjectID`,
		topic:   spawnedEarly, sites: earlySpawnSites, rules: "spawned-node-moved spawn-on-client", echoes: []topic{notReady},
		says: "a spawner lost track of a node on {peers}: it was added twice, under two spawners, or before the spawner was ready",
		help: "add each node once, under one spawner, from code that runs on the server; do not save spawnable scenes under the spawn path",
	},
	{
		pattern: `^Condition "!pinfo\.recv_nodes\.has`, harm: racy, sites: freeingSites, echoes: spawnTopics,
		says: "a despawn reached {peers} for a node that was already gone, or never spawned there", help: "free spawned nodes on the server only; the spawner frees them on clients",
	},

	// Synchronizers.
	{
		pattern: `^The MultiplayerSynchronizer at path "?(?P<path>.*?)"? is unable to process`, topic: noNetID, sites: authoritySites,
		says: "the authority of `{node}` on {peers} was not the server's choice when its spawn arrived",
		help: sameAuthority,
	},
	{
		pattern: `^Method/function failed\. Returning: ERR_INVALID_DATA`, raisedIn: "on_spawn_receive", topic: noNetID, sites: authoritySites,
		says: "a spawned node's synchronizer has another authority on {peers} than on the server, so its spawn state is not applied",
		help: sameAuthority, rules: "authority-one-sided authority-from-own-id authority-from-synced-property authority-in-ready",
	},
	{
		pattern: `^Ignoring (sync data|delta)`, topic: syncIgnored, harm: racy, sites: authoritySites, echoes: append([]topic{noNetID}, spawnTopics...),
		says: "a synchronizer's state is discarded on {peers}, where the node is missing or has another authority",
		help: raceHelp + "set the same authority on every peer, in `_enter_tree`", rules: "authority-one-sided authority-from-own-id authority-from-synced-property spawn-on-client",
	},
	{
		pattern: `^(?:Property|Node|Node not found for property) '(?P<property>[^']*)'(?: not found)?\.?$`, topic: badProperty, harm: lost, sites: propertySites,
		says: "a synchronizer lists `{property}`, which does not exist on {peers}", help: "correct the path in the synchronizer's replication list",
	},
	{pattern: `^Unable to (retrieve|encode) (sync|spawn|delta) state`, trails: true, echoes: []topic{badProperty}},
	{
		pattern: `get_replication_config`, topic: "no config", harm: lost, sites: unconfiguredSites, rules: "sync-config-missing",
		says: "a synchronizer on {peers} has no replication list, or no longer has the authority to send", help: "give the synchronizer a `replication_config`, or remove it",
	},
	{
		pattern: `^(?:Node states|Synchronizer delta) bigger than MTU.*\): (?P<path>.*)`, harm: lost, sites: declaringSites, rules: "sync-too-large",
		says: "the state of `{node}` is too large to send", help: "replicate less, or send the large value once in an RPC",
	},

	// Calls.
	{
		pattern: `rpc node checksum failed(?:.*Node path: (?P<path>.*))?`, topic: checksum, sites: scriptSites, rules: "rpc-set-mismatch",
		says: "peers have different RPCs on `{node}`, so a call can run the wrong method", help: "declare the same `@rpc` methods in the node's script on every peer",
	},
	{
		pattern: `^Condition "!cache_config\.configs\.has`, harm: lost, echoes: []topic{checksum},
		says: "an RPC reached {peers}, whose script has no such RPC", help: "declare the same `@rpc` methods in the node's script on every peer",
	},
	{
		pattern: `^RPC '?(?P<method>[^' ]+)'? is not allowed on node (?P<path>.*?) from`, harm: lost, sites: sendingSites, rules: "rpc-not-authority rpc-override-resets authority-one-sided",
		says: "`{method}` is refused on {peers}, since its sender is not the authority of `{node}`",
		help: "send it from the node's authority only, or mark it `@rpc(\"any_peer\")` and check the sender", echoes: []topic{checksum},
	},
	{
		pattern: `^RPC '?(?P<method>[^' ]+)'? on yourself`, harm: lost, sites: sendingSites,
		says: "`{method}` is sent by {peers} to itself, and does not run", help: "add `\"call_local\"` to its `@rpc`",
	},
	{
		pattern: `^(?:RPC|rpc\(\) aborted.*?) - '?(?:.*::)?(?P<method>[^':]+)'?: `, topic: arguments, harm: lost, sites: sendingSites, echoes: []topic{checksum},
		says: "`{method}` does not run on {peers}, since its arguments do not fit", help: "send the number and the types of arguments that the receiver declares; objects cannot be sent",
		rules: "rpc-arg-count rpc-arg-type rpc-object-arg rpc-set-mismatch rpc-signature",
	},
	{
		pattern: `^Unable to get the RPC configuration for the function "?(?P<method>[^" ]+)"? at path: "?(?P<path>.*?)"?(?:\. This|\.?$)`, harm: lost, sites: sendingSites,
		says: "`{method}` is no RPC of `{node}`, so nothing is sent", help: "mark the method `@rpc` in that node's own script",
	},
	{
		pattern: `^Attempt to call RPC with unknown peer ID`, harm: lostInSession, anywhere: true, sites: targetedSites,
		says: "an RPC from {peers} is addressed to a peer that is not connected, and is lost", help: "send only to ids that `multiplayer.get_peers()` has",
	},
	{
		pattern: `^Attempt to call an RPC to a peer that cannot see`, sites: targetedSites,
		says: "an RPC from {peers} is addressed to a peer that cannot see the node, and is lost", help: "make the node visible to that peer first, or send the call on another node",
	},
	{
		pattern: `^(Trying|Attempt) to (call|send) .*(not connected|no multiplayer peer|without active|is disconnected)`, harm: lostInSession,
		says: "an RPC is sent on {peers} with no connection, and is lost", help: "wait for `connected_to_server` before sending, and stop when the session ends",
		rules: "rpc-before-connect rpc-then-close closed-peer-kept",
	},
	{
		pattern: `^Condition "!is_inside_tree\(\)" is true\. Returning: ERR_UNCONFIGURED|^RPC can only be defined|^Multiplayer can only be manipulated`, harm: lostInSession,
		says: "multiplayer is used outside the scene tree or its thread: {text}", help: "use it from a node that is in the tree, on the main thread",
	},

	// The connection.
	{pattern: `^Unable to send packet on channel \d+, max channels: 0`, harm: harmless, says: "a packet was sent to a peer that had just left, which is harmless"},
	{
		pattern: `^Unable to send packet on channel`, harm: lost, anywhere: true,
		says: "an RPC uses a channel that the connection lacks, and is lost", help: "use a lower channel, or pass a higher channel count to `create_client`",
	},
	{
		pattern: `^Sending \d+ bytes unreliably`, harm: harmless, says: "an unreliable packet is larger than the MTU, so it is lost more often",
		help: "send less at a time, or send it reliably",
	},
	{
		pattern: `^Couldn't (create an ENet host|resolve the server|connect to the ENet)|port number must be|number of clients must be|multiplayer instance is already active`,
		topic:   noEndpoint, harm: lost, sites: endpointSites, says: "{peers} could not start its server or client: {text}", help: "check the result of `create_server` or `create_client`",
	},
	{
		pattern: `^Supplied MultiplayerPeer must be`, harm: lost, anywhere: true, sites: endpointSites, echoes: []topic{noEndpoint},
		says: "the peer is assigned before it is started, so the game on {peers} stays offline", help: "call `create_server` or `create_client` first, and check its result",
	},
	{
		pattern: `^The multiplayer instance isn't currently|^No multiplayer peer is assigned`, topic: noSession, harm: idle, anywhere: true, echoes: []topic{noEndpoint},
		says: "the game on {peers} asks the network after its session has ended",
		help: "when a session ends, free its nodes and assign `OfflineMultiplayerPeer.new()`", rules: "closed-peer-kept teardown-order",
	},
	{
		pattern: `^Signal '?(?P<name>\w+)'? is already connected`, harm: harmless,
		says: "`{name}` is connected a second time on {peers}", help: "connect it once, such as in `_ready`, and not for each session",
	},
	{
		pattern: `^Condition "!(connected_peers|peers_info|peers|peers_map)\.has|^Peer (not connected|not found|doesn't exist)|^Invalid target peer|ready_state != STATE_OPEN|^Attempt to disconnect a nonexistent`,
		topic:   "peer gone", harm: racy, says: "a packet was to or from a peer that had just left", help: raceHelp + "stop sending to a peer once `peer_disconnected` names it",
	},
}

// scriptWordings are the script errors whose text alone shows that they concern multiplayer.
var scriptWordings = []*wording{
	{
		pattern: `'(is_server|get_unique_id|get_peers|get_remote_sender_id|has_multiplayer_peer|multiplayer_peer|peer_(dis)?connected)'.*(null value|null instance|Nil)`,
		harm:    lostInSession, says: "`multiplayer` is null here on {peers}, since the node is not in the tree", help: "use `multiplayer` only between `_enter_tree` and `_exit_tree`",
		rules: "multiplayer-outside-tree",
	},
	{
		pattern: `EncodedObjectAsID`, harm: lost, anywhere: true, rules: "rpc-object-arg sync-object-property",
		says: "an object was sent over the network, and {peers} got only its id", help: "send a node's path or a resource's path instead",
	},
	{
		pattern: `(key|index) '\d{6,10}'.*Dictionary`, harm: aborted,
		says: "a dictionary on {peers} has no entry for a peer's id", help: "an entry can be absent before a peer has registered and after it has left; check with `has`",
	},
	{pattern: `SceneMultiplayer|Multiplayer(API|Peer|Spawner|Synchronizer)|NetworkedMultiplayer|\bRPC\b|@rpc|['"]rpc(_id)?(\(\))?['"]|(get|set|is|has)_network_`, harm: aborted},
}

func (w *wording) regexp() *regexp.Regexp {
	return w.compiled.Get(func() *regexp.Regexp { return regexp.MustCompile(w.pattern) })
}

// capture returns a named part of a text that has the wording, or "".
func (w *wording) capture(text, name string) string {
	parts, index := w.regexp().FindStringSubmatch(text), w.regexp().SubexpIndex(name)
	if parts == nil || index < 0 {
		return ""
	}
	return strings.TrimSpace(parts[index])
}

func firstMatch(list []*wording, message console.Message) *wording {
	for _, w := range list {
		if strings.HasPrefix(message.Where, w.raisedIn) && w.regexp().MatchString(message.Text) {
			return w
		}
	}
	return nil
}
