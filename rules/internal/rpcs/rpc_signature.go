package rpcs

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

// methodNotFound is all that a C# receiver prints, for a wrong number of arguments too.
const methodNotFound = "RPC - 'METHOD': Method not found"

func rpcSignature() *rule.Rule {
	const door = `-- Door.cs --
using System.Threading.Tasks;
using Godot;

public partial class Door : Node
{
    public void Open() => Rpc(nameof(Swing));

    [Rpc]
    private async %s Swing()
    {
        await Task.Delay(100);
        GD.Print("open");
    }
}
`
	return rule.Define(rule.Rule{
		Name: "rpc-signature", Topic: rule.TopicRPC, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "A C# method has `[Rpc]`, but the engine cannot call it",
		Harm: "Godot can only call a C# method that is not generic and whose parameters and result are Variant types, which `Task`, `List<T>`, " +
			"`object` and your own structs are not. Nor may a parameter be `ref`, `out` or `in`. Of overloads with as many parameters it calls the first, " +
			"and it does not look for `[Rpc]` on a static method. Each of these compiles without a warning, and the method never runs for another peer.",
		Quiet: "The method is `async void`, private, or returns a Variant type; its overloads differ in their number of parameters; a type is unknown. " +
			"It is a note if nothing calls the functions that send it.",
		Unproved: "It needs a .NET build of the engine, and rests on reading Godot's source.",
		AlsoPrints: []string{
			methodNotFound,
			`Unable to get the RPC configuration for the function "METHOD" at path: "PATH". This happens when the method is missing or not marked for RPCs in the local script.`,
		},
		CSharp:  rule.CSharp{Only: true},
		Example: rule.Example{Bad: fmt.Sprintf(door, "Task"), Good: fmt.Sprintf(door, "void")},
	}, checkRPCSignature, model.Ops)
}

func checkRPCSignature(p *pass) {
	for _, class := range p.Classes {
		if !class.MarksRPCs {
			continue
		}
		for _, fn := range class.Methods {
			if fn.Flaw().Kind != 0 && netops.Marked(fn) && !flow.IsTestOrEditorCode(fn) {
				if found := reportSignature(p, fn); p.sentOnlyByUncalled(fn) {
					found.Severity(finding.Note)
				}
			}
		}
	}
}

// sentOnlyByUncalled reports whether a method has senders, and nothing runs any of them.
func (p *pass) sentOnlyByUncalled(fn *resolve.Func) bool {
	sends := p.Ops.SendsNamed(fn.Name)
	return len(sends) > 0 && !p.Ops.SendsAnyMethod() && !slices.ContainsFunc(sends, func(send *netops.Send) bool {
		return p.CallGraph.Into(send.Func)[0].Kind != flow.Uncalled
	})
}

func reportSignature(p *pass, fn *resolve.Func) rule.Report {
	const variants = "use a type that Godot knows, such as a number, a string, `int[]` or a collection from `Godot.Collections`"
	flaw := fn.Flaw()
	at, written := fn.Locate(flaw.At), fn.Text(flaw.At)
	uncallable := func(fault string) rule.Report {
		return p.Report(at, "the RPC `%s` %s, so the engine cannot call it and the receiver drops every call", fn.Name, fault)
	}
	switch flaw.Kind {
	case csharp.Static:
		return p.Report(at, "`%s` is static, so its `[Rpc]` is ignored and it cannot be sent", fn.Name).Help("remove `static`")
	case csharp.Hidden:
		return p.Report(fn.At(), "the RPC `%s` comes after an overload with as many parameters, so the engine calls that one instead", fn.Name).
			Related(at, "this one runs").Help("give the two different names")
	case csharp.Generic:
		return uncallable("is generic").Help("remove the type parameters; a `Variant` parameter takes any value that can be sent")
	case csharp.ByReference:
		return uncallable("takes " + rule.Code(written) + " by reference").Help("take it by value; to give something back, answer with a second RPC")
	case csharp.ResultType:
		help := "return `void`: the sender never gets an RPC's result"
		if strings.Contains(written, "Task") {
			help = "return `void`; an `async void` method can still await"
		}
		return uncallable("returns "+rule.Code(written)+", which is no Variant type").Help("%s", help)
	default:
		return uncallable("takes " + rule.Code(written) + ", which is no Variant type").Help(variants)
	}
}
