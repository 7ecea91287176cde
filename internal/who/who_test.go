package who_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/who"
)

func load(fsys fs.FS, dir string) []*model.Game {
	return lint.Load(lint.Options{FS: fsys, WorkDir: dir, Paths: []string{dir}}).Checked
}

func loadGame(t *testing.T) *model.Game {
	archive, err := txtar.ParseFile("testdata/game.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	return load(fsys, ".")[0]
}

func explanation(answer who.Answer) string {
	var says []string
	for _, chain := range answer.Chains() {
		for _, step := range chain {
			says = append(says, step.Says)
		}
	}
	if why := answer.Why(); why != nil {
		says = append(says, why.Says)
	}
	return strings.Join(says, "\n")
}

func TestAnswers(t *testing.T) {
	game, claim := loadGame(t), regexp.MustCompile(`# who: ([^|]+?)(?: \| (.+))?$`)
	for _, name := range []string{"main.gd", "player.gd", "gun.gd"} {
		script := game.Script(game.Res(name))
		for number := 1; number <= script.File.LineCount(); number++ {
			line := script.File.Line(number)
			want := claim.FindStringSubmatch(line.Text())
			if want == nil {
				continue
			}
			answers := who.New(game)
			answer := answers.OfLine(answers.FuncAt(line), line)
			if says := explanation(answer); answer.Verdict() != want[1] || says == "" || !strings.Contains(says, want[2]) {
				t.Errorf("%s:%d: want %s, got %s:\n%s", name, number, want[0], answer.Verdict(), says)
			}
		}
	}
}

func TestAnswersDoNotDependOnEarlierQuestions(t *testing.T) {
	game := loadGame(t)
	shared := who.New(game)
	for _, fn := range game.Funcs {
		if after, alone := shared.OfFunc(fn).Verdict(), who.New(game).OfFunc(fn).Verdict(); after != alone {
			t.Errorf("%s is %s after others, and %s alone", fn.Describe(), after, alone)
		}
	}
}

func TestMember(t *testing.T) {
	game := loadGame(t)
	answers, script := who.New(game), game.Script("res://player.gd")
	declared := answers.MemberAt(script.File.Line(3))
	if used, _ := answers.MemberNamed(script.File, strings.Index(script.Source, "ammo -= 1")); used == nil || used != declared {
		t.Fatalf("a use names %v, and the declaration %v", used, declared)
	}
	const want = "`ammo` is written by: owner. It is read by: everyone. A synchronizer carries it."
	if got := answers.OfMember(declared).Summary(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSplitProjects(t *testing.T) {
	var got []string
	for _, game := range load(os.DirFS("../../fixtures/demo"), ".") {
		for _, fn := range append(game.Methods("request_score"), game.Methods("show_score")...) {
			got = append(got, fmt.Sprint(game.Root, " ", fn.Name, " ", who.New(game).OfFunc(fn).Verdict()))
		}
	}
	const want = "client request_score nobody, client show_score clients, server request_score server, server show_score nobody"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestGameWithoutMultiplayer(t *testing.T) {
	game := load(fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}, "a.gd": {Data: []byte("extends Node\nfunc _ready(): print(1)\n")}}, ".")[0]
	if answer := who.New(game).OfFunc(game.Methods("_ready")[0]); answer.Known() || !strings.Contains(answer.Why().Says, "does not use") {
		t.Errorf("got %s: %s", answer.Verdict(), explanation(answer))
	}
}

// TestCorpus gives the figures of docs/performance.md, for a folder of repositories.
func TestCorpus(t *testing.T) {
	root := os.Getenv("GDNETLINT_CORPUS")
	if root == "" {
		t.Skip("GDNETLINT_CORPUS is not set")
	}
	repositories, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	counts, run := map[string]int{}, 0
	for _, repository := range repositories {
		for _, game := range load(os.DirFS(root), repository.Name()) {
			answers := who.New(game)
			for fn := range networked(game) {
				answer := answers.OfFunc(fn)
				if explanation(answer) == "" {
					t.Errorf("%s of %s has neither a chain nor a reason", fn.Describe(), game.Root)
				}
				answer.Entering = nil
				if counts[answer.Verdict()]++; !answer.Unrun {
					run++
				}
			}
		}
	}
	t.Logf("%d methods that anything runs: %v", run, counts)
	if counts["unknown"]*5 >= run {
		t.Errorf("%d of %d are unknown, which is a fifth or more", counts["unknown"], run)
	}
}

// networked returns the game's own methods that are or send RPCs.
func networked(game *model.Game) map[*resolve.Func]bool {
	methods := map[*resolve.Func]bool{}
	add := func(fn *resolve.Func) {
		if fn.Kind == resolve.Method && !strings.Contains(fn.At().File.Path, "/addons/") && !flow.IsTestOrEditorCode(fn) {
			methods[fn] = true
		}
	}
	for _, rpc := range game.Ops.RPCs() {
		add(rpc.Func)
	}
	for _, send := range game.Ops.Sends() {
		add(send.Func.Outermost())
	}
	return methods
}
