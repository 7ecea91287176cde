package rpcs

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/rules/internal/rule"
)

func rpcArgCount() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-arg-count", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "An RPC is sent with more or fewer arguments than the receiver takes",
		Harm: "Godot does not count an RPC's arguments when the script compiles. The sender sees no error, and the receiver drops the call. Two common " +
			"causes are `rpc_id` without the peer id, which then takes the first argument for it, and a peer id given to `rpc`.",
		Quiet: "Only the sender's own stub disagrees; the receiver has default values or is variadic; a signal supplies arguments; the receiving side is " +
			"unknown; a `has_method` test rules out each script that has the RPC.",
		GodotPrints: []string{
			"RPC - 'METHOD': Method expected N argument(s), but called with COUNT",
			"rpc() aborted in script local call:  - 'METHOD': Method expected N argument(s), but called with COUNT.",
		},
		AlsoPrints: []string{
			"RPC - 'METHOD': Method expected N arguments, but called with COUNT",
			methodNotFound,
		},
		CSharp: rule.CSharp{Differs: "A C# receiver needs every argument, optional ones too, and takes `params` as one array. " +
			"Of its overloads, the one with that many parameters runs. If there is none, Godot prints `Method not found`."},
		Example: rule.Example{
			Bad: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc(90.0)

@rpc
func swing(angle: float, seconds: float) -> void:
	print(angle / seconds)
`,
			Good: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc(90.0, 0.5)

@rpc
func swing(angle: float, seconds: float) -> void:
	print(angle / seconds)
`,
		},
	}, checkRPCArgCount, model.Ops, model.Wire)
}

func checkRPCArgCount(p *pass) {
	for _, send := range p.Ops.NamedSends() {
		if !send.Counted {
			continue
		}
		if send.Targeted && send.Peer == nil {
			p.Report(send.At(), "%s is sent with `rpc_id`, but without a peer id", send.Label()).Help("give the peer id first, or use `rpc` to send to everyone")
			continue
		}
		receivers, count := p.miscountedFor(send), len(send.Args)
		if len(receivers) == 0 {
			continue
		}
		if hasUnfitPeer(send) {
			reportUnfitPeer(p, send).Related(receivers[0].Func.At(), "it is also given %s, and takes %s", countedArguments(count), arityOf(receivers[0]))
			continue
		}
		r := p.Report(send.At(), "%s is sent with %s, but the receiver takes %s and drops the call", send.Label(), countedArguments(count), arityOf(receivers[0])).
			Related(receivers[0].Func.At(), "the receiver's declaration")
		least, most := receivers[0].Func.Arity()
		switch {
		case most < 0 && count >= least:
			r.Help("send the values for `params` as one array, with its type: the engine does not gather them")
		case least <= count && count < most:
			r.Help("send every argument: the engine does not know the default values of a C# method")
		case send.Targeted && !send.Spelling.ByName && takes(receivers, count+1):
			r.Help("%s is the peer id and no argument: add the missing argument, or the peer id if that is what is missing", rule.Code(send.Func.Text(send.Peer)))
		case !send.Targeted && count > 0 && takes(receivers, count-1) && send.Args[0].Value().Name == "int":
			r.Help("if %s is the peer to send to, use `rpc_id`; `rpc` sends to everyone", rule.Code(send.Args[0].Text()))
		default:
			r.Help("make the arguments match the receiver's parameters")
		}
	}
}

// miscountedFor returns the receivers of a send if none of them takes as many arguments as it has.
func (p *pass) miscountedFor(send *netops.Send) []*netops.RPC {
	receivers := p.Wire.PossibleReceivers(send)
	if !send.Counted || takes(receivers, len(send.Args)) || p.Ops.Configured(send.On, send.Method) || p.ducksOut(send) {
		return nil
	}
	return receivers
}

func takes(receivers []*netops.RPC, count int) bool {
	return slices.ContainsFunc(receivers, func(rpc *netops.RPC) bool { return rpc.Takes(count) })
}

func countedArguments(count int) string {
	if count == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", count)
}

func arityOf(rpc *netops.RPC) string {
	var counts []int
	for _, overload := range rpc.Overloads() {
		counts = lists.AppendNew(counts, len(overload.Func.Params))
	}
	least, most := rpc.Arity()
	switch {
	case len(counts) > 1:
		slices.Sort(counts)
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", " or ")
	case most < 0:
		return fmt.Sprintf("at least %d", least)
	case least < most:
		return fmt.Sprintf("%d to %d", least, most)
	}
	return fmt.Sprint(least)
}
