// Package role has the kinds of peer that can run a line, as a set.
package role

import "strings"

// Set is a set of kinds of peer. Each role comes twice: as the authority of the node that the code runs on, and as another peer.
type Set uint8

// The sets.
const (
	// Dedicated is a server with no player of its own.
	Dedicated Set = 0b11 << (2 * iota)
	// Host is a server that also plays.
	Host
	Client

	Server    = Dedicated | Host
	Players   = Host | Client
	Anyone    = Server | Client
	Authority = Anyone & 0b010101
	Others    = Anyone &^ Authority

	// Offline is a game in no session, which takes itself for the server. It is no part of Anyone.
	Offline Set = 1 << 6
	// AtServerNode is who there is at a node whose authority is the server.
	AtServerNode = Server&Authority | Client&Others
)

// Roles forgets who has authority, as is right for code that runs on another node.
func (s Set) Roles() Set { return s | (s&Authority)<<1 | (s&Others)>>1 }

// WholeRoles returns the roles that are in the set both as the authority and as another peer.
func (s Set) WholeRoles() Set { return (s & (s >> 1) & Authority).Roles() }

// String lists the roles, as in "host client(authority)".
func (s Set) String() string {
	var names []string
	for i, name := range []string{"dedicated", "host", "client"} {
		switch role := s & (Dedicated << (2 * i)); {
		case role == 0:
		case role&Others == 0:
			names = append(names, name+"(authority)")
		case role&Authority == 0:
			names = append(names, name+"(other)")
		default:
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "nobody"
	}
	return strings.Join(names, " ")
}
