// Package probe makes the changes to a game's scratch copy that let it be played: the probe's scripts, and hooks in the game's own.
package probe

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/trail"
)

// Folder holds the probe's files in the copy.
const Folder = "gdnetlint_play"

// ScenarioRes is where the copy has the scenario.
const ScenarioRes = "res://" + Folder + "/scenario.gd"

// mostMembers bounds the variables that are read from each node.
const mostMembers = 48

//go:embed scripts/*.gd
var scripts embed.FS

const settings = `
[application]
run/main_loop_type="GdnetlintTree"
run/flush_stdout_on_print=true
[debug]
gdscript/warnings/enable=false
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
`

// Fitting is a game with the probe fitted.
type Fitting struct {
	// Files holds what the copy has in place of the project's own, by path from its root.
	Files map[string][]byte
	// RPCs holds the methods that the probe reports by their index.
	RPCs []*netops.RPC

	goals map[string]trail.Goal
}

// Fit returns the changes to a game. The scenario may be nil.
func Fit(game *model.Game, way *trail.Trail, scenario *Scenario) (*Fitting, error) {
	f := &Fitting{Files: map[string][]byte{}, goals: map[string]trail.Goal{" rpc": trail.Sends, " rpc_id": trail.Sends}}
	changes := edits{}
	redirectPeers(game, changes)
	redirectLaunch(game, changes)
	f.hookRPCs(game, changes)
	f.nameHandlers(game, way, changes)
	for file, list := range changes {
		if project.IsCSharp(file.Path) {
			continue // The hooks are GDScript.
		}
		f.Files[strings.TrimPrefix(game.Res(file.Path), "res://")] = apply(file.Text, list)
	}
	f.Files["project.godot"] = []byte(game.Settings.File.Text + settings)
	names, _ := fs.Glob(scripts, "scripts/*.gd") // The pattern is valid.
	for _, name := range names {
		source, err := scripts.ReadFile(name)
		if err != nil {
			return nil, err
		}
		f.Files[path.Join(Folder, path.Base(name))] = source
	}
	if section := game.Settings.Section("application"); section != nil && section.Get("run/main_loop_type").Text != "" {
		tree := path.Join(Folder, "tree.gd")
		f.Files[tree] = []byte(strings.Replace(string(f.Files[tree]), "extends SceneTree", "extends "+section.Get("run/main_loop_type").Text, 1))
	}
	if scenario != nil {
		f.Files[strings.TrimPrefix(ScenarioRes, "res://")] = scenario.withLines()
	}
	plan, err := json.Marshal(planOf(game))
	f.Files[path.Join(Folder, "plan.txt")] = plan
	return f, err
}

// Goals returns what a control leads to, given its handlers as the probe names them.
func (f *Fitting) Goals(handlers []string) (goals trail.Goal) {
	for _, handler := range handlers {
		goals |= f.goals[handler]
	}
	return goals
}

// nameHandlers keys the trail's goals as the probe names handlers. A lambda has no name at run time, so it is given one.
func (f *Fitting) nameHandlers(game *model.Game, way *trail.Trail, changes edits) {
	for i, fn := range game.Funcs {
		goals := way.Goals(fn)
		switch {
		case goals == 0:
		case fn.Kind == resolve.Method:
			f.goals[fn.Class.Script.Res+" "+fn.Name] |= goals
		case fn.Kind == resolve.Lambda && fn.Syntax.Name != nil:
			f.goals[" "+fn.Syntax.Name.Name] |= goals
		case fn.Kind == resolve.Lambda:
			name, at := fmt.Sprintf("gdnetlint_%d", i), fn.Locate(fn.Literal)
			f.goals[" "+name] = goals
			changes.insert(at.File, at.Start+len("func"), " "+name)
		}
	}
}

// plan is what the probe needs of the model.
type plan struct {
	Scripts map[string]scriptPlan `json:"scripts"`
	// Filtered holds the scenes whose synchronizers may have a visibility filter; "" stands for any.
	Filtered []string `json:"filtered"`
}

type scriptPlan struct {
	RPCs    bool     `json:"rpcs"`
	Members []string `json:"members,omitempty"`
}

func planOf(game *model.Game) plan {
	p := plan{Scripts: map[string]scriptPlan{}, Filtered: []string{}}
	for _, script := range game.Scripts {
		if script.CSharp != nil {
			continue
		}
		class := game.ClassOf(script)
		var members []string
		for base := range class.Lineage() {
			if game.API.InAddon(base) {
				break // Its histories and its lists of peers are no state of the game.
			}
			for _, member := range base.Vars {
				// A getter would run the game's code.
				if !member.Syntax.Const && flow.GetterOf(member) == nil && !member.Declared().IsObject() && len(members) < mostMembers {
					members = append(members, member.Name)
				}
			}
		}
		p.Scripts[script.Res] = scriptPlan{netops.HasRPCs(class), members}
	}
	for _, sync := range game.Ops.Synchronizers() {
		if len(sync.Calls("add_visibility_filter")) > 0 {
			p.Filtered = append(p.Filtered, sceneOf(sync.Node))
		}
	}
	return p
}

func sceneOf(node *project.Node) string {
	if node == nil || node.Scene == nil || node.Parent == nil {
		return ""
	}
	return node.Scene.Res
}
