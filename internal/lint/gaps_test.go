package lint

import (
	"fmt"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/finding"
	"gdnetlint/rules"
)

func TestSearchThatStopsShortIsAGap(t *testing.T) {
	for scripts, want := range map[int]int{100: 0, 140: 1} {
		files := fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}, "s0.gd": {Data: []byte("extends Node\n@rpc\nfunc fire():\n\tpass\n")}}
		for i := 1; i < scripts; i++ {
			files[fmt.Sprintf("s%d.gd", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "extends \"res://s%d.gd\"\n", i-1)}
		}
		gaps := Run(Options{FS: files, WorkDir: ".", Paths: []string{"."}, Rules: rules.All()}).Gaps
		if len(gaps) != want || want > 0 && gaps[0].Kind != finding.GapBound {
			t.Errorf("a lineage of %d scripts has the gaps %v", scripts, gaps)
		}
	}
}

func TestOpenRepositoryIsAPartner(t *testing.T) {
	files := fstest.MapFS{}
	for side, code := range map[string][2]string{"client": {`create_client("localhost", 7000)`, "fire"}, "server": {"create_server(7000)", "aim"}} {
		files[side+"/.git"] = &fstest.MapFile{}
		files[side+"/project.godot"] = &fstest.MapFile{Data: []byte("config_version=5\n[autoload]\nNet=\"*res://net.gd\"\n")}
		files[side+"/net.gd"] = &fstest.MapFile{Data: fmt.Appendf(nil,
			"extends Node\nfunc _ready():\n\tvar peer := ENetMultiplayerPeer.new()\n\tpeer.%s\n\tmultiplayer.multiplayer_peer = peer\n@rpc\nfunc %s():\n\tpass\n", code[0], code[1])}
	}
	w := Load(Options{FS: files, WorkDir: "client", Paths: []string{"client"}, Open: []string{"server"}})
	if len(w.Checked) != 1 || len(w.Checked[0].Pairing.Links) != 1 || len(w.Gaps()) > 0 {
		t.Errorf("%d projects are checked, with the gaps %v", len(w.Checked), w.Gaps())
	}
}
