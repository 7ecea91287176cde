package who

import "gdnetlint/internal/role"

// crowd is who gets to a place, by the way that they get there. A peer can be in several of its sets.
type crowd struct {
	// each holds the kinds of peer that all get there by themselves.
	each role.Set
	// player holds the one peer whose player acts: presses a key, or owns the node that makes the call.
	player role.Set
	// others holds all but the peer that sent an RPC, and addressed those that the sender picked.
	others, addressed role.Set
	// maybe holds the peers that are neither known to get there nor ruled out.
	maybe role.Set
}

func (c crowd) all() role.Set { return c.known() | c.maybe }

func (c crowd) known() role.Set { return c.each | c.player | c.others | c.addressed }

func (c crowd) join(d crowd) crowd {
	return crowd{c.each | d.each, c.player | d.player, c.others | d.others, c.addressed | d.addressed, c.maybe | d.maybe}
}

func (c crowd) only(peers role.Set) crowd {
	return crowd{c.each & peers, c.player & peers, c.others & peers, c.addressed & peers, c.maybe & peers}
}

// doubtful reports whether a crowd has peers of which it is not known if they get there.
func (c crowd) doubtful() bool { return c.maybe&^c.each != 0 }

// doubted is the crowd on a way that may not be taken at all.
func (c crowd) doubted() crowd { return crowd{maybe: c.all()} }

// pastOpaqueTest keeps what holds whoever passes the test: nobody but the acting player gets past it on that player's way.
func (c crowd) pastOpaqueTest() crowd {
	c.each, c.maybe = 0, c.maybe|c.each
	return c
}

// A Group is a set of peers with a name.
type Group string

// The groups. The last three are different peers from one time to the next.
const (
	Everyone     Group = "everyone"
	Players      Group = "players"
	Server       Group = "server"
	Owner        Group = "owner"
	Clients      Group = "clients"
	NonOwners    Group = "non-owners"
	ActingPlayer Group = "acting player"
	OtherPeers   Group = "other peers"
	Addressee    Group = "addressee"
)

// setting is what a crowd's name depends on beside its peers.
type setting struct {
	// serverOwned is set where the owner is just the server, and dedicated if a server may have no player.
	serverOwned, dedicated bool
}

// groups names a crowd. It returns nil if the name depends on what is not known, or the crowd is empty.
func (c crowd) groups(in setting) []Group {
	if c.all() == 0 {
		return nil
	}
	if only := in.confine(c.all()); only != "" {
		return []Group{only}
	}
	if in.spans(c.each) {
		if in.dedicated && c.each&role.Dedicated == 0 {
			if c.maybe&role.Dedicated != 0 {
				return nil
			}
			return []Group{Players}
		}
		return []Group{Everyone}
	}
	var groups []Group
	fixed := c.each | c.maybe
	if c.others&role.Server != 0 {
		fixed = c.each&role.Server&role.Authority | c.maybe // The rest is how `others` looks when the server or the owner sends.
	}
	switch only := in.confine(fixed); {
	case fixed == 0:
	case c.doubtful():
		return nil
	case only != "":
		groups = append(groups, only)
	case !in.serverOwned && fixed&^(role.Server|role.Authority) == 0:
		groups = append(groups, Server, Owner)
	default:
		return nil
	}
	for _, part := range []struct {
		peers role.Set
		group Group
	}{{c.player, ActingPlayer}, {c.others, OtherPeers}, {c.addressed, Addressee}} {
		if part.peers&^fixed != 0 {
			groups = append(groups, part.group)
		}
	}
	return groups
}

// confine returns the group that holds all of the peers and leaves some out, or "".
func (in setting) confine(peers role.Set) Group {
	switch {
	case peers&^role.Server == 0:
		return Server
	case !in.serverOwned && peers&^role.Authority == 0:
		return Owner
	case peers&^role.Client == 0:
		return Clients
	case !in.serverOwned && peers&^role.Others == 0:
		return NonOwners
	}
	return ""
}

// spans reports whether the peers are a server and the clients, whoever of them owns the node.
func (in setting) spans(peers role.Set) bool {
	if !in.serverOwned {
		peers = peers&role.Dedicated&role.Others | peers.WholeRoles()
	}
	return peers&role.Server != 0 && peers&role.Client != 0
}
