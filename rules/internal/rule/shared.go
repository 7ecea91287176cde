package rule

import (
	"slices"

	"gdnetlint/internal/netops"
)

// LacksCallLocal reports whether a send can name an RPC that its sender may not address to itself.
func LacksCallLocal(p *Pass, send *netops.Send) bool {
	rpcs, _ := p.Ops.Declarations(send)
	return slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return !rpc.CallLocal })
}
