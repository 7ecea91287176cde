package lobbies

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
	"gdnetlint/tscn"
)

func steamCallbacksNotRun() *rule.Rule {
	const start = `-- net.gd --
extends Node

func _ready() -> void:
	Steam.steamInitEx()
	Steam.lobby_created.connect(on_created)

func on_created(_result: int, lobby: int) -> void:
	print(lobby)
`
	return rule.Define(rule.Rule{
		Name: "steam-callbacks-not-run", Topic: rule.TopicLobbies, Severity: finding.Warning,
		Summary: "A signal of Steam is connected, and nothing runs Steam's callbacks",
		Harm: "GodotSteam emits its signals only from `run_callbacks`. Without it no lobby is ever created or joined, and no error says why. " +
			"Call `Steam.run_callbacks()` in the `_process` of an autoload, or turn on `embed_callbacks` in the project settings.",
		Quiet: "`run_callbacks` is called or named anywhere, other than once in `_ready`; `steamInit` or `steamInitEx` has an argument that may be `true`, " +
			"since their order differs between versions; `embed_callbacks` is on; nothing that is read starts Steam; a script is missing.",
		CSharp:   rule.CSharp{Never: "A project with any C# is passed over, since its wrapper may run the callbacks."},
		Unproved: unproved,
		Example: rule.Example{
			Bad:  start,
			Good: start + "\nfunc _process(_delta: float) -> void:\n\tSteam.run_callbacks()\n",
		},
	}, checkSteamCallbacksNotRun, model.Ops)
}

func checkSteamCallbacksNotRun(p *pass) {
	library := p.Ops.LobbyService()
	if library == nil || p.CSharpFiles > 0 {
		return
	}
	starts, settings := p.Ops.LobbyCalls(api.StartsService), p.Settings.Section(library.Service.Settings)
	embeds := func(setting tscn.Property) bool {
		return strings.Contains(setting.Key, library.Service.RunsCallbacks) && setting.Value.IsTrue()
	}
	if len(starts) == 0 && settings == nil || slices.ContainsFunc(starts, mayEmbed) || settings != nil && slices.ContainsFunc(settings.Props, embeds) {
		return
	}
	name := p.nameOf(api.RunsCallbacks)
	if len(p.References(name)) > 0 || slices.ContainsFunc(p.Calls(name), p.mayKeepRunning) || p.lacksCode() {
		return
	}
	if signal, at := p.firstListener(); signal != "" {
		found := p.Report(at, "`%s` never fires, because nothing keeps calling `%s.%s`", signal, library.Service.Singleton, name).
			Help("call `%s.%s()` in the `_process` of an autoload", library.Service.Singleton, name)
		for _, once := range p.Ops.LobbyCalls(api.RunsCallbacks) {
			found.Related(once.At(), "this runs them only once")
		}
	}
}

// mayEmbed reports whether a call that starts the service may have `true` among its arguments.
func mayEmbed(start *resolve.Call) bool {
	return start.Spread || slices.ContainsFunc(start.Args, func(arg parser.Expr) bool {
		value := start.Func.Eval(arg)
		return value.Name != "int" && value.Const != false
	})
}

// mayKeepRunning reports whether a call of that name may be the service's, and be made more than once.
func (p *pass) mayKeepRunning(call *resolve.Call) bool {
	if on := flow.Subject(call); !p.Ops.IsLobbyService(on) {
		natives := p.Ops.Natives(on)
		return len(natives) == 0 || slices.Contains(natives, "")
	}
	return p.Flow.TriggerOf(call.Func)&api.Start == 0 || p.Flow.Graph(call.Func).At(call.Syntax).Loop != nil
}

// lacksCode reports whether a part of the game that could run the callbacks is not read.
func (p *pass) lacksCode() bool {
	unread := p.Unread()
	return p.Loose || len(unread.Dangling)+len(unread.Broken)+len(unread.Ignored) > 0
}

// firstListener returns a signal of the service that the game connects or awaits, and where; or "".
func (p *pass) firstListener() (signal string, at project.Location) {
	for _, call := range p.Calls("connect") {
		if connection := p.Flow.ConnectionAt(call); p.Ops.FromLobbyService(connection) {
			return connection.Name, call.At()
		}
	}
	for _, fn := range p.Funcs {
		for _, await := range fn.Awaits {
			if awaited, ok := await.X.(*parser.Selector); ok && !flow.IsTestOrEditorCode(fn) && p.Ops.IsLobbyService(resolve.Expr{Func: fn, Syntax: awaited.X}) {
				return awaited.Name.Name, fn.Locate(await)
			}
		}
	}
	return "", at
}
