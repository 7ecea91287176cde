package taint_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
)

const script = `extends Node
signal told(value)
var mine = 0
var mixed = 0
var table = {}
var list = []
var viaGetter:
	get: return mine
var viaSetter:
	set(value): viaSetter = value
func _ready():
	mine = multiplayer.get_unique_id()
	mixed = mine
	mixed = randi()
	viaSetter = mine
	table["own"] = {"id": mine}
	table["other"] = {"id": randi()}
	list.append(str(mine))
	told.connect(ask.bind(7))
	told.emit(mine)
	same(randi())
func same(value): return value
func loop(value): return loop(value) if value else value
func ask(given, bound):
	for element in list:
		probe(%s)
`

func probe(t *testing.T, expr string) (*taint.Game, resolve.Expr) {
	t.Helper()
	files := fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}, "a.gd": {Data: []byte(strings.Replace(script, "%s", expr, 1))}}
	game := model.New(project.NewFinder(files).Find(".")[0], model.Settings{})
	model.Link([]*model.Game{game}, nil)
	call := game.Calls("probe")[0]
	return game.Taint, resolve.Expr{Func: call.Func, Syntax: call.Args[0]}
}

func TestOwnID(t *testing.T) {
	type answer struct{ may, only bool }
	always, sometimes, never := answer{true, true}, answer{true, false}, answer{}
	for expr, want := range map[string]answer{
		"mine": always, "viaGetter": always, "viaSetter": always, "given": always, "same(mine)": always, "element.to_int()": always,
		`table["own"].id`: always, "[randi(), mine][1]": always,
		"mixed": sometimes, "table[given].id": sometimes,
		"bound": never, "same(3)": never, `table.other["id"]`: never, "mine + 1": never, "list": never, "loop(randi())": never,
	} {
		game, value := probe(t, expr)
		if got := (answer{game.OwnID().May(value), game.OwnID().Only(value)}); got != want {
			t.Errorf("%s: got %+v, want %+v", expr, got, want)
		}
	}
}

func TestOriginsEndAtWhatIsAvoided(t *testing.T) {
	for avoid, want := range map[taint.Way][]string{
		0:            {"0", "multiplayer.get_unique_id()"},
		taint.Kept:   {"mine"},
		taint.Passed: {"same(mine)"},
	} {
		game, value := probe(t, "same(mine)")
		var got []string
		for _, origin := range game.Origins(value, avoid) {
			got = append(got, origin.Text())
		}
		if !slices.Equal(got, want) {
			t.Errorf("avoiding %b: got %q, want %q", avoid, got, want)
		}
	}
}
