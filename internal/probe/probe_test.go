package probe

import (
	"encoding/json"
	"errors"
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/trail"
	"gdnetlint/parser"
)

func load(t *testing.T, files map[string]string) *model.Game {
	t.Helper()
	fsys := fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	game := lint.Load(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}}).Checked[0]
	if len(game.Scripts) == 0 {
		t.Fatalf("there is no script in %q", files)
	}
	for _, script := range game.Scripts {
		if len(script.Syntax.Errors) > 0 {
			t.Fatalf("%v in\n%s", script.Syntax.Errors, script.Source)
		}
	}
	return game
}

func fit(t *testing.T, files map[string]string, scenario *Scenario) *Fitting {
	t.Helper()
	game := load(t, files)
	fitting, err := Fit(game, trail.Follow(game), scenario)
	if err != nil {
		t.Fatal(err)
	}
	return fitting
}

// In these scripts, «text» is what the probe adds, and ‹text› what it takes away.
var rewrites = map[string]string{
	"typed": `extends Node
var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
func host() -> void:
	print("é", «GdnetlintPlay.redirect(»peer«)».create_server(
		7000))
func join() -> void:
	«GdnetlintPlay.redirect(»WebSocketMultiplayerPeer.new()«)».create_client("ws://localhost")
`,
	"untyped": `extends Node
func join(peer) -> void:
	«GdnetlintPlay.redirect_if_peer(»peer«)».create_client("localhost", 7000)
func host() -> void:
	«GdnetlintPlay.redirect_if_peer(»multiplayer.multiplayer_peer«)».create_server(7000)
`,
	"implicit self": `extends ENetMultiplayerPeer
func host() -> void:
	«GdnetlintPlay.redirect(self).»create_server(7000)
`,
	"deferred": `extends Node
var peer := ENetMultiplayerPeer.new()
func host() -> void:
	«GdnetlintPlay.redirect(»peer«)».create_server.call_deferred(7000)
func join() -> void:
	«GdnetlintPlay.redirect(»peer«)».call_deferred("create_client", "localhost", 7000)
`,
	"the game's own create_server": `extends Node
class Lobby:
	func create_client() -> void: pass
func create_server() -> void: pass
func host() -> void:
	create_server()
	self.create_server()
	create_server.call_deferred()
	Lobby.new().create_client()
`,
	"RPCs": `extends Node
@rpc func a(x: int, y := 2) -> void: «GdnetlintPlay.heard(self, 0, [x, y]); »print(x, y)
@rpc("any_peer")
func b() -> void:
	# A comment.
	«GdnetlintPlay.heard(self, 1, []); »if true:
		pass
@rpc func c(peer: ENetMultiplayerPeer) -> void:
	«GdnetlintPlay.heard(self, 2, [peer]); GdnetlintPlay.redirect(»peer«)».create_server(1)
`,
	"the launch": `extends Node
func _ready() -> void:
	print(‹OS.get_cmdline_args()›«GdnetlintPlay.arguments()», ‹OS.get_cmdline_user_args()›«GdnetlintPlay.arguments()»)
	print(‹DisplayServer.get_name()›«GdnetlintPlay.display_name()», OS.get_name())
`,
}

var (
	added, removed = regexp.MustCompile(`«(.*?)»`), regexp.MustCompile(`‹(.*?)›`)
	storage        = map[string]func(script string) (name, text string){
		"plain": func(script string) (string, string) { return "a.gd", script },
		"BOM and CRLF": func(script string) (string, string) {
			return "a.gd", "\uFEFF" + strings.ReplaceAll(script, "\n", "\r\n")
		},
		"built in": func(script string) (string, string) {
			return "a.tscn", "[gd_scene format=3]\n[sub_resource type=\"GDScript\" id=\"s\"]\nscript/source = \"" + strings.ReplaceAll(script, `"`, `\"`) +
				"\"\n[node name=\"A\" type=\"Node\"]\nscript = SubResource(\"s\")\n"
		},
	}
)

func TestRewrittenScriptsParseAndKeepTheirLines(t *testing.T) {
	for title, marked := range rewrites {
		for way, store := range storage {
			t.Run(title+", "+way, func(t *testing.T) {
				name, before := store(removed.ReplaceAllString(added.ReplaceAllString(marked, ""), "$1"))
				_, want := store(added.ReplaceAllString(removed.ReplaceAllString(marked, ""), "$1"))
				got := before
				if text, rewritten := fit(t, map[string]string{name: before}, nil).Files[name]; rewritten {
					got = string(text)
				}
				if got != want || strings.Count(got, "\n") != strings.Count(before, "\n") {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
				load(t, map[string]string{name: got})
			})
		}
	}
}

func TestHandlersAreKnownByTheirNamesAtRunTime(t *testing.T) {
	fitting := fit(t, map[string]string{"a.gd": `extends Button
func _ready() -> void:
	pressed.connect(func() -> void: host())
	pressed.connect(func leave() -> void: get_tree().quit())
	pressed.connect(func() -> void: print(1))
func host() -> void:
	ENetMultiplayerPeer.new().create_server(7000)
`}, nil)
	text := string(fitting.Files["a.gd"])
	load(t, map[string]string{"a.gd": text})
	given := regexp.MustCompile(` gdnetlint_\d+`).FindAllString(text, -1)
	if len(given) != 1 {
		t.Fatalf("want one lambda to be given a name in\n%s", text)
	}
	for handler, want := range map[string]trail.Goal{given[0]: trail.Serves, "res://a.gd host": trail.Serves, " leave": trail.Quits, " rpc": trail.Sends, "res://b.gd host": 0} {
		if got := fitting.Goals([]string{handler}); got != want {
			t.Errorf("%q leads to %b, want %b", handler, got, want)
		}
	}
}

func TestPlanReadsOnlyPlainVariables(t *testing.T) {
	fitting := fit(t, map[string]string{
		"base.gd": "extends Node\nvar health: int\n@rpc func hurt() -> void: pass\n",
		"a.gd":    "extends \"res://base.gd\"\nconst MOST := 3\nvar target: Node\nvar score := 0\nvar dead: bool:\n\tget: return health == 0\n",
	}, nil)
	var got plan
	if err := json.Unmarshal(fitting.Files[Folder+"/plan.txt"], &got); err != nil {
		t.Fatal(err)
	}
	if want := (scriptPlan{RPCs: true, Members: []string{"score", "health"}}); !reflect.DeepEqual(got.Scripts["res://a.gd"], want) {
		t.Errorf("got %+v, want %+v", got.Scripts, want)
	}
}

func TestTheGamesOwnMainLoopIsExtended(t *testing.T) {
	const own = "config_version=5\n[application]\nrun/main_loop_type=\"Loop\""
	files := fit(t, map[string]string{"project.godot": own, "loop.gd": "class_name Loop\nextends SceneTree\n"}, nil).Files
	if settings, tree := string(files["project.godot"]), string(files[Folder+"/tree.gd"]); !strings.HasPrefix(settings, own+"\n") || !strings.Contains(tree, "extends Loop\n") {
		t.Errorf("got\n%s\n%s", settings, tree)
	}
}

func TestEmbeddedScriptsParse(t *testing.T) {
	names, err := fs.Glob(scripts, "scripts/*.gd")
	if err != nil || len(names) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, name := range names {
		source, err := scripts.ReadFile(name)
		if mistakes := parser.Parse(string(source)).Errors; err != nil || len(mistakes) > 0 {
			t.Errorf("%s: %v %v", name, err, mistakes)
		}
	}
}

func TestScenarioMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"extends RefCounted\n\nfunc play(me) -> void:\n\tvar = 1\n": "4: ",
		"extends RefCounted\nfunc after_join() -> void: pass\n":     "2: `after_join` must take one parameter",
		"func play(me, other) -> void: pass\n":                      "1: `play` must take one parameter",
		"func plays(me) -> void: pass\n":                            "1: no function is named after a step: host, join, start, play, late_join",
		"":                                                          "1: no function is named after a step",
	} {
		_, err := ReadScenario(&project.File{Text: text})
		if mistake, is := errors.AsType[*ScenarioError](err); !is || !strings.HasPrefix(mistake.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestScenarioHelpersAreToldTheirLine(t *testing.T) {
	const marked = `extends RefCounted
func before_late_join(me: Variant) -> void:
	await me«.at(3)».press("Join")
	await me«.at(4)».wait_until(func() -> bool:
		return me«.at(5)».expect(me.find("Door") != null))
	await me.meet()
	check(me, null)
func check(me: Variant, other: Variant) -> void:
	me«.at(9)».expect(other.press("me.press()"))
`
	scenario, err := ReadScenario(&project.File{Text: added.ReplaceAllString(marked, "")})
	if err != nil {
		t.Fatal(err)
	}
	got := fit(t, map[string]string{"a.gd": "extends Node\n"}, scenario).Files[strings.TrimPrefix(ScenarioRes, "res://")]
	if want := added.ReplaceAllString(marked, "$1"); string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if !scenario.Has("before_late_join") || scenario.Has("check") || (*Scenario)(nil).Has("play") {
		t.Error("only before_late_join is a step")
	}
	if at, line := scenario.At("before_late_join"), scenario.Line(6); at.Line() != 2 || line.Text() != "await me.meet()" || scenario.Line(0).Line() != 1 {
		t.Errorf("the step is on line %d, and line 6 is %q", at.Line(), line.Text())
	}
}

func TestAnAddonsOwnMembersAreNotWatched(t *testing.T) {
	scripts := planOf(load(t, map[string]string{
		"addons/netfox/keeper.gd": "extends Node\nvar acknowledged := {}\n",
		"ship.gd":                 "extends \"res://addons/netfox/keeper.gd\"\nvar fuel := 1\nfunc _rollback_tick(_delta, _tick, _fresh): pass\n",
	})).Scripts
	own, ship := scripts["res://addons/netfox/keeper.gd"].Members, scripts["res://ship.gd"].Members
	if len(own) > 0 || !reflect.DeepEqual(ship, []string{"fuel"}) {
		t.Errorf("got %q for the addon and %q for the ship, want only the ship's fuel", own, ship)
	}
}
