package trust

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func remoteMarkup() *rule.Rule {
	const chat = `-- chat.gd --
extends RichTextLabel

func send(line: LineEdit) -> void:
	say.rpc(line.text)

@rpc("any_peer", "call_local", "reliable")
func say(message: String) -> void:
`
	return rule.Define(rule.Rule{
		Name: "remote-markup", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Trust,
		Summary: "Another player's text is shown as BBCode",
		Harm: "A `RichTextLabel` obeys the tags in what it is given. A player who types `[font_size=999]`, `[img]` or `[color]` into a " +
			"chat line or a name can cover everyone's screen, or pose as someone else. Show the text with `add_text`, or escape it with " +
			"`replace(\"[\", \"[lb]\")`. It is a note where the text is not known to be typed by a player, so that it takes a changed client.",
		Quiet: "The text goes through `replace` or another function that is not followed; a test looks for `[` in it; it is a number; " +
			"the label has `bbcode_enabled` off; the sender must be the server.",
		Example: rule.Example{
			Bad:  chat + "\tappend_text(\"[b]Player:[/b] %s\\n\" % message)\n",
			Good: chat + "\tappend_text(\"[b]Player:[/b] %s\\n\" % message.replace(\"[\", \"[lb]\"))\n",
		},
	}, checkRemoteMarkup, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkRemoteMarkup(p *pass) {
	var params []*resolve.Var
	for _, rpc := range p.Ops.RPCs() {
		if rpc.Certain && !flow.IsTestOrEditorCode(rpc.Func) && (rpc.AnyPeer || p.Tree.OwnerOfClass(rpc.Func.Class) == tree.PeerOwned) {
			params = append(params, rpc.Func.Params...)
		}
	}
	harmless := func(use *taint.Use) bool { return use.Numeric || use.Kind < taint.Returned && !p.parsesMarkup(use) }
	nearest := p.Taint.Trace(taint.Search{Stops: harmless}).Find(p.parsesMarkup)
	if params = slices.DeleteFunc(params, func(param *resolve.Var) bool { return nearest(taint.FromVar(param)) == nil }); len(params) == 0 {
		return
	}
	senders, typed := p.senderTests(), p.Taint.Source(0, isTyped)
	asksForServer := func(fn *resolve.Func, test *flow.Test) bool {
		return senders.comparesToServer(fn, test.Cond, senders.namesServer.Get)
	}
	trace := p.Taint.Trace(taint.Search{Stops: func(use *taint.Use) bool {
		return harmless(use) || p.anyTestBefore(use, looksForTags) || p.anyTestBefore(use, asksForServer)
	}})
	isSink := trace.Find(p.parsesMarkup)
	reported := map[project.Location]bool{}
	report := func(severity finding.Severity, starts []*resolve.Var) {
		var from []taint.Start
		for _, param := range starts {
			from = append(from, taint.FromVar(param))
		}
		for _, use := range lists.Filter(trace.Uses(from...), p.parsesMarkup) {
			if at, param := markupAt(use), use.Hops()[0].Holder; !reported[at] {
				reported[at] = true
				p.Report(at, "`%s` of `%s` is shown as BBCode, so a player can put tags on other players' screens", param.Name, param.Func.Name).
					Severity(severity).Related(param.Func.Locate(param.Ident), "another player chooses this text").Because(use.Handovers()...).
					Help("show it with `add_text`, or escape it with `.replace(\"[\", \"[lb]\")`")
			}
		}
	}
	params = lists.Filter(params, func(param *resolve.Var) bool { return isSink(taint.FromVar(param)) != nil })
	report(finding.Warning, lists.Filter(params, func(param *resolve.Var) bool { return p.sentTyped(param, typed) }))
	report(finding.Note, lists.Filter(params, func(param *resolve.Var) bool { return param.Declared().Name == "String" }))
}

// sentTyped reports whether a send gives an RPC's parameter what a player has typed, alone or in a container.
func (p *pass) sentTyped(param *resolve.Var, typed *taint.Source) bool {
	index := slices.Index(param.Func.Params, param)
	return slices.ContainsFunc(p.Ops.SendsOf(param.Func.Class, param.Func.Name), func(send *netops.Send) bool {
		return index < len(send.Args) && (typed.May(send.Args[index]) || slices.ContainsFunc(p.Taint.Elements(send.Args[index], 0), isTyped))
	})
}

func markupAt(use *taint.Use) project.Location {
	if use.Write != nil {
		return use.Write.At()
	}
	return use.Call.At()
}

// parsesMarkup reports whether a use gives text to a label that reads the tags in it.
func (p *pass) parsesMarkup(use *taint.Use) bool {
	switch {
	case use.Nested() || use.Numeric:
		return false
	case use.Kind == taint.Argument:
		return p.API.Does(use.Call, api.ParsesMarkup)
	case use.Kind != taint.Stored || use.Write == nil || use.Write.Name != "text":
		return false
	}
	label := use.Write.On()
	return label.Is("RichTextLabel") && (slices.ContainsFunc(label.Nodes, func(node *project.Node) bool {
		setting, ok := node.Property("bbcode_enabled")
		return ok && setting.Value.IsTrue()
	}) || slices.ContainsFunc(p.Writes("bbcode_enabled"), func(write *resolve.Write) bool {
		return write.Assigned().Const == true && (write.On().SharesOrigin(label) || slices.ContainsFunc(label.Nodes, write.On().Holds))
	}))
}

// isTyped reports whether a value starts as what a player types into a field.
func isTyped(origin taint.Origin) bool {
	if edge := origin.Edge; edge != nil {
		return edge.Connection != nil && (edge.Connection.Name == "text_submitted" || edge.Connection.Name == "text_changed")
	}
	var field *resolve.Value
	switch call := origin.Call(); {
	case call != nil && call.Name == "get_text":
		field = call.On()
	case flow.LastName(origin.Syntax) == "text":
		field = flow.OwnerOfName(origin.Expr)
	default:
		return false
	}
	return field.Is("LineEdit") || field.Is("TextEdit")
}

func looksForTags(fn *resolve.Func, test *flow.Test) bool {
	return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool {
		text, ok := part.Syntax.(*parser.String)
		return ok && strings.Contains(text.Value, "[")
	})
}
