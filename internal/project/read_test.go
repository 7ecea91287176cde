package project

import (
	"strings"
	"testing"
)

func TestAProblemNamesItsCause(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"
	conflict := func(ours, theirs string) string {
		return "<<<<<<< HEAD\r\n" + ours + "\r\n=======\r\n" + theirs + "\r\n>>>>>>> topic\r\n"
	}
	for _, test := range []struct {
		name, text, want string
		line             int
	}{
		{"a.gd", pointer, "Git LFS pointer", 1},
		{"a.tscn", pointer, "Git LFS pointer", 1},
		{"a.tres", pointer, "Git LFS pointer", 1},
		{settingsName, pointer, "Git LFS pointer", 1},
		{presetsName, pointer, "Git LFS pointer", 1},
		{"a.gd", "func f():\n" + conflict("\tpass", "\treturn"), "conflict marker", 2},
		{"a.GD", "var a\n=======\n", "conflict marker", 2},
		{"a.gd", "var a = '''\n=======\n'''\nvar\n", "expected", 4},
		{"a.tscn", "[gd_scene]\n[sub_resource type=\"GDScript\"]\nscript/source = \"\n" + conflict("var a", "var b") + `"`, "conflict marker", 4},
		{"a.tres", conflict("[gd_resource]", "[gd_resource]"), "conflict marker", 1},
		{settingsName, "[input]\njump={\n" + conflict(`"a": 1`, `"a": 2`) + "}", "conflict marker", 3},
		{presetsName, "[preset.0]\nscript=\"a\n" + conflict(`b"`, `c"`), "conflict marker", 3},
		{"a.TSCN", BOM + "[gd_scene]\n", "byte order mark", 1},
		{"a.tres", BOM + "[gd_resource]\n", "byte order mark", 1},
		{"a.gd", "# a\rextends Node\r", "lone CR", 1},
		{"a.gd", "# caf\xe9\n", "not valid UTF-8", 1},
	} {
		texts := map[string]string{settingsName: ""}
		texts[test.name] = test.text
		problems := loaded(filesOf(texts), nil).Problems()
		if len(problems) != 1 || !strings.Contains(problems[0].Message, test.want) || problems[0].At.Line() != test.line {
			t.Errorf("%s with %q: got %v, want %q on line %d", test.name, test.text, problems, test.want, test.line)
		}
	}
}

func TestFilesAreReadAsGodotReadsThem(t *testing.T) {
	p := loaded(filesOf(map[string]string{
		settingsName: "; caf\xe9\n[application]\nrun/main_scene=\"res://levels/main.tscn\"\n[autoload]\nNet=\"*uid://net\"\n",
		"Levels/Main.TSCN": "[gd_scene]\n; caf\xe9\n[ext_resource type=\"Script\" path=\"../NET.gd\" id=\"1\"]\n" +
			"[node name=\"Main\" type=\"Node\"]\neditor_description = \"caf\xe9\"\nscript = ExtResource(\"1\")\n",
		"net.GD": "extends Node", "net.GD.uid": "uid://net", "Sync.Tres": "[gd_resource]", "twin.gd": "", "Twin.gd": "",
	}), nil)
	if len(p.Problems()) > 0 || len(p.MainScenes()) != 1 || p.Resource(p.Resolve("sync.tres", "")) == nil {
		t.Fatalf("got the problems %v and the main scenes %v", p.Problems(), p.MainScenes())
	}
	for _, node := range []*Node{p.MainScenes()[0].Root(), p.Autoloads[0].Node} {
		if script, _ := node.Script(); script == nil || script.Res != "res://net.GD" {
			t.Errorf("%s has the script %v", node.Name, script)
		}
	}
	for _, res := range []string{"res://twin.gd", "res://Twin.gd", "res://TWIN.gd"} {
		if got := p.Resolve(res, ""); got != res {
			t.Errorf("%s is taken for %s", res, got)
		}
	}
}
