package rpcs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/suggest"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcAnnotation() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-annotation", Topic: rule.TopicRPC, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "`@rpc` has arguments that Godot rejects, or a channel that ENet lacks",
		Harm: "`@rpc` takes up to three quoted words, one of each kind, and then a channel in fourth place. Anything else stops the whole script from " +
			"compiling. A channel above the count given to `create_client`, or outside 0 to 253, compiles, but ENet drops the call or carries it on " +
			"another channel.",
		Quiet: "The arguments are constants or enum values that are valid or unknown; the channel is used with another transport, or the RPC is never sent.",
		GodotPrints: []string{
			`Invalid RPC argument. Must be one of: "call_local"/"call_remote" (local calls), "any_peer"/"authority" (permission), "reliable"/"unreliable"/"unreliable_ordered" (transfer mode).`,
			`Invalid RPC config. The permission ("any_peer"/"authority") must be specified no more than once.`,
			`Invalid argument for annotation "@rpc": argument N should be "String" but is "int".`,
			`Invalid argument for annotation "@rpc": argument 4 should be "int" but is "String".`,
			`Identifier "any_peer" not declared in the current scope.`,
			`Argument N of annotation "@rpc" isn't a constant expression.`,
			`Annotation "@rpc" requires at most 4 arguments, but N were given.`,
			"RPC annotations can only be used once per function.",
			`Annotation "@rpc" cannot be applied to a variable.`,
			"Unable to send packet on channel N, max channels: MAX",
		},
		Fix: "Rewrites the annotation: quotes words, drops repeats, and spells out the defaults before a channel. Unsafe when it guesses a misspelt word. " +
			"Not offered when two words conflict.",
		CSharp: rule.CSharp{Differs: "Only the channel is checked, since the compiler checks the rest of `[Rpc]`."},
		Example: rule.Example{
			Bad: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()

@rpc("call_local", "reliable", 1)
func swing() -> void:
	print("open")
`,
			Good: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()

@rpc("authority", "call_local", "reliable", 1)
func swing() -> void:
	print("open")
`,
		},
	}, checkRPCAnnotation, model.Ops, model.Pairing)
}

func checkRPCAnnotation(p *pass) {
	for _, class := range p.Classes {
		if !class.MarksRPCs || class.IsCSharp() {
			continue
		}
		for _, member := range class.Syntax.Members {
			switch member := member.(type) {
			case *parser.Var:
				reportStrayRPC(p, class, member.Annotations, "variable", member.Name)
			case *parser.Signal:
				reportStrayRPC(p, class, member.Annotations, "signal", member.Name)
			}
		}
	}
	for _, rpc := range p.Ops.RPCs() {
		if rpc.Marked != rpc.Func || rpc.Spelling.Annotation == nil {
			continue
		}
		fn := rpc.Func
		if fn.Class.IsCSharp() {
			checkRPCChannel(p, rpc) // The compiler checks the rest.
			continue
		}
		later := fn.Syntax.Annotations[slices.Index(fn.Syntax.Annotations, rpc.Spelling.Annotation)+1:]
		args := readRPCArguments(fn.Class, rpc.Spelling.Annotation)
		if second := resolve.Annotation(later, "rpc"); second != nil {
			p.Report(fn.Locate(second), "`%s` has two `@rpc` annotations, so the script does not compile", rpc.Name).
				Related(rpc.ConfigAt, "the first one").Help("keep one of them")
		} else if args.fault != "" {
			r := p.Report(fn.Locate(args.faulty), "the `@rpc` of `%s` %s, so the script does not compile", rpc.Name, args.fault)
			if args.hopeless {
				r.Help("give at most one each of %s, then a channel", `"any_peer"/"authority", "call_local"/"call_remote" and "reliable"/"unreliable"/"unreliable_ordered"`)
				continue
			}
			r.Help("write `%s`", args.mended()).FixSafeIf(!args.guessed, "Write "+args.mended(), rule.Replace(fn.Class.Script, rpc.Spelling.Annotation, args.mended()))
		} else {
			checkRPCChannel(p, rpc)
		}
	}
}

func reportStrayRPC(p *pass, class *resolve.Class, annotations []*parser.Annotation, kind string, name *parser.Ident) {
	if annotation := resolve.Annotation(annotations, "rpc"); annotation != nil && name != nil && class.Complete() {
		p.Report(class.Script.Locate(annotation), "`@rpc` is on the %s `%s`, so the script does not compile", kind, name.Name).Help("only a function can be an RPC")
	}
}

func checkRPCChannel(p *pass, rpc *netops.RPC) {
	if rpc.Channel == 0 {
		return
	}
	last, limit, known := p.lastChannel()
	if known && (rpc.Channel < 0 || int64(rpc.Channel) > last) && len(p.Ops.SendsOf(rpc.Func.Class, rpc.Name)) > 0 {
		p.Report(rpc.ConfigAt, "`%s` uses channel %d, but the connection only has channels 0 to %d", rpc.Name, rpc.Channel, last).
			Because(limit).Help("use a channel from 0 to %d", last)
	}
}

// rpcWords returns the words of each kind, the default first.
func rpcWords() [][]string {
	return [][]string{{"authority", "any_peer"}, {"call_remote", "call_local"}, {"reliable", "unreliable", "unreliable_ordered"}}
}

// rpcArguments is what an annotation's arguments mean, and the first thing that is wrong with them.
type rpcArguments struct {
	words   [3]string // by kind
	channel string

	fault  string
	faulty parser.Node
	// guessed is set when a misspelt word was replaced, and hopeless when there is no telling what was meant.
	guessed, hopeless bool
}

func readRPCArguments(class *resolve.Class, annotation *parser.Annotation) *rpcArguments {
	args := &rpcArguments{}
	for i, arg := range annotation.Args {
		value, source := class.Init.Eval(arg), class.Init.Text(arg)
		word, isText := value.Text()
		name, bare := arg.(*parser.Ident)
		switch variable := class.Init.Variable(arg); {
		case variable != nil && variable.Syntax != nil && !variable.Syntax.Const:
			args.reject(arg, "uses the variable %s where a constant is needed", rule.Code(source))
			args.hopeless = true
		case isText:
			args.addWord(arg, word)
			if i >= len(args.words) {
				args.reject(arg, "has %s in the place of the channel", rule.Code(source))
			}
		case value.Name == "int" || value.Name == "float":
			if i != len(args.words) {
				args.reject(arg, "has the channel %s as argument %d instead of 4", rule.Code(source), i+1)
			}
			args.hopeless = args.hopeless || args.channel != ""
			args.channel = source
		case bare && value.Name == "" && !class.Has(name.Name) && class.Outer == nil && name.Name == strings.ToLower(name.Name) &&
			(class.Complete() || slices.Contains(slices.Concat(rpcWords()...), name.Name)):
			args.reject(arg, "has %s without quotes", rule.Code(source))
			args.addWord(arg, name.Name)
		default:
			args.hopeless = true
		}
	}
	return args
}

func (a *rpcArguments) reject(at parser.Node, format string, args ...any) {
	if a.fault == "" {
		a.fault, a.faulty = fmt.Sprintf(format, args...), at
	}
}

func (a *rpcArguments) addWord(at parser.Node, word string) {
	if all := slices.Concat(rpcWords()...); !slices.Contains(all, word) {
		a.reject(at, "has the unknown word %s", rule.Code(word))
		if word = strings.ToLower(word); !slices.Contains(all, word) {
			word, a.guessed = suggest.Nearest(word, all), true
		}
	}
	switch kind := slices.IndexFunc(rpcWords(), func(words []string) bool { return slices.Contains(words, word) }); {
	case kind < 0:
		a.hopeless = true
	case a.words[kind] == "":
		a.words[kind] = word
	case a.words[kind] == word:
		a.reject(at, "has `%s` twice", word)
	default:
		a.reject(at, "has both `%s` and `%s`", a.words[kind], word)
		a.hopeless = true
	}
}

func (a *rpcArguments) mended() string {
	var args []string
	for kind, word := range a.words {
		if word != "" || a.channel != "" {
			args = append(args, strconv.Quote(cmp.Or(word, rpcWords()[kind][0])))
		}
	}
	if a.channel != "" {
		args = append(args, a.channel)
	}
	return "@rpc(" + strings.Join(args, ", ") + ")"
}

// lastENetChannel is what is left of ENet's 255 channels for RPCs.
const lastENetChannel = 253

// lastChannel returns the highest channel that an RPC can use, and the call that lowers it, if one does.
// It is not known unless every connection is made with ENet.
func (p *pass) lastChannel() (last int64, limit *flow.Evidence, known bool) {
	for _, game := range p.WithPartners() {
		for _, endpoint := range game.Ops.Endpoints() {
			if endpoint.Transport != "ENet" {
				return 0, nil, false
			}
			known = true
			// Only the client's count has an effect.
			switch count, _ := endpoint.Arg(2).Int(); {
			case endpoint.Serves:
			case count <= 0 || count >= lastENetChannel:
				last, limit = lastENetChannel, nil
			case count > last:
				last, limit = count, &flow.Evidence{At: endpoint.At(), Says: "the client sets the number of channels here"}
			}
		}
	}
	if last == 0 {
		last = lastENetChannel
	}
	return last, limit, known
}
