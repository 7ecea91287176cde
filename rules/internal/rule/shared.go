package rule

import (
	"slices"

	"gdnetlint/internal/netops"
)

func LacksCallLocal(p *Pass, send *netops.Send) bool {
	rpcs, _ := p.Ops.Declarations(send)
	return slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return !rpc.CallLocal })
}
