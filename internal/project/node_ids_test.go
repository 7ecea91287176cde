package project

import (
	"slices"
	"testing"
)

func TestARenamedNodeIsFoundByItsID(t *testing.T) {
	p := loaded(filesOf(map[string]string{
		"base.tscn": `[gd_scene]
[node name="Base" type="Node" unique_id=1]
[node name="Hold" type="Node" parent="." unique_id=2]
[node name="NetSync" type="Timer" parent="Hold" unique_id=3]
[node name="Mast" type="Node" parent="." unique_id=4]
`,
		"cart.tscn": `[gd_scene]
[ext_resource type="PackedScene" path="res://base.tscn" id="1"]
[node name="Cart" unique_id=1 instance=ExtResource("1")]
[node name="Sync" parent="." unique_id=3]
[node name="Mast" parent="." unique_id=2]
[node name="Gone" parent="." unique_id=9]
[node name="Barrel" type="Node" parent="Cargo" parent_id_path=PackedInt32Array(2) unique_id=5]
[node name="Lid" type="Node" parent="Cargo/Barrel" unique_id=6]
`,
		"a_road.tscn": `[gd_scene]
[ext_resource type="PackedScene" path="res://cart.tscn" id="1"]
[node name="Road" type="Node" unique_id=10]
[node name="Cart" parent="." unique_id=11 instance=ExtResource("1")]
[node name="Keg" parent="Cart/Cargo" parent_id_path=PackedInt32Array(11, 2) unique_id=5]
`,
	}), nil)
	for res, want := range map[string][]string{
		"res://cart.tscn":   {".", "Hold/NetSync", "Mast", "Gone", "Hold/Barrel", "Hold/Barrel/Lid"},
		"res://a_road.tscn": {".", "Cart", "Cart/Hold/Barrel"},
	} {
		var got []string
		for _, decl := range p.Scene(res).Decls {
			got = append(got, decl.Node().Path())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", res, got, want)
		}
	}
	if count := len(p.Scene("res://base.tscn").Instances); count != 1 {
		t.Errorf("the base has %d instances", count)
	}
}
