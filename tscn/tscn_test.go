package tscn

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const scene = `[gd_scene load_steps=3 format=3]

[ext_resource type="Script" path="res://player.gd" id="1_a"]

[sub_resource type="GDScript" id="2"]
script/source = "extends Node
func f(): print(\"hi\")
"

; A comment with [brackets] and "quotes
[node name="Player" type="Node3D" groups=["a", "b"]]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2.5, 0)
script = ExtResource("1_a")
speed = 1
speed = 2
tracks/0/keys = {
"times": PackedFloat32Array(0, 0.5),
"values": [{"args": [], "method": &"shoot"}]
}
`

func showValue(v Value) string {
	kinds := [...]string{"none", "null", "bool", "number", "string", "array", "dict", "call", "word"}
	text := kinds[v.Kind] + ":" + v.Text
	if len(v.Items) == 0 {
		return text
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, showValue(item))
	}
	return text + "(" + strings.Join(items, " ") + ")"
}

func outline(file *File) string {
	var text strings.Builder
	for _, section := range file.Sections {
		fmt.Fprintf(&text, "[%s]", section.Name)
		for _, property := range section.Props {
			fmt.Fprintf(&text, "%s=%s;", property.Key, property.Value.Text)
		}
	}
	return text.String()
}

func parseValue(t *testing.T, text string) (value Value, source string) {
	t.Helper()
	source = "key = " + text + "\n[next]"
	file := Parse(source)
	if file.Err != nil {
		t.Fatalf("%s: %v", text, file.Err)
	}
	return file.Section("").Get("key"), source
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		`null`:                              "null:null",
		`false`:                             "bool:false",
		`-1.5e-05`:                          "number:-1.5e-05",
		`-inf`:                              "number:-inf",
		`nan`:                               "number:nan",
		`other`:                             "word:other",
		`&"a"`:                              "string:a",
		`^"a/b"`:                            "string:a/b",
		`@"a"`:                              "string:a",
		"\"a\r\n;[b]\"":                     "string:a\r\n;[b]",
		`"\t\"\q\\"`:                        "string:\t\"q\\",
		`"\u00e9\ud83d\ude00\U01F600"`:      "string:é😀😀",
		`#ff00AA`:                           "call:Color",
		"[1, ; note\n [2], ]":               "array:(number:1 array:(number:2))",
		`{1: {}, "a": true}`:                "dict:(number:1 dict: string:a bool:true)",
		`ExtResource( 1 )`:                  "call:ExtResource(number:1)",
		`Callable()`:                        "call:Callable",
		`Vector2(1, inf)`:                   "call:Vector2",
		`PoolIntArray( 1, 2 )`:              "call:PoolIntArray",
		`PackedByteArray("AAE=")`:           "call:PackedByteArray",
		`PackedStringArray("a)", "b")`:      "call:PackedStringArray(string:a) string:b)",
		`Object(InputEventKey,"device":-1)`: "call:Object(word:InputEventKey string:device number:-1)",
		`Array[ExtResource("1")]([null])`:   `array:Array[ExtResource("1")](null:null)`,
		`Dictionary[int, bool]({1: true})`:  "dict:Dictionary[int, bool](number:1 bool:true)",
	} {
		value, source := parseValue(t, text)
		if got := showValue(value); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
		if got := source[value.Start:value.End]; got != text {
			t.Errorf("%s: the span covers %q", text, got)
		}
	}
}

func TestScene(t *testing.T) {
	for _, source := range []string{scene, byteOrderMark + strings.ReplaceAll(scene, "\n", "\r\n")} {
		file := Parse(source)
		if file.Err != nil || len(file.Sections) != 4 {
			t.Fatalf("got %s, %v", outline(file), file.Err)
		}
		node := file.Section("node")
		speed := node.Property("speed")
		for _, pair := range [][2]string{
			{source[node.Start:node.End], `[node name="Player" type="Node3D" groups=["a", "b"]]`},
			{source[speed.Start:speed.End], "speed = 2"},
			{node.Attr("name").Arg(), "Player"},
			{node.Get("script").Arg(), "1_a"},
			{node.Get("transform").Arg(), ""},
			{strings.Join(node.Attr("groups").Strings(), "+"), "a+b"},
			{showValue(node.Get("tracks/0/keys").Items[3]), "array:(dict:(string:args array: string:method string:shoot))"},
			{showValue(file.Section("missing").Attr("a")), "none:"},
			{showValue(file.Section("missing").Get("a")), "none:"},
		} {
			if pair[0] != pair[1] {
				t.Errorf("got %q, want %q", pair[0], pair[1])
			}
		}
	}
}

func TestConfig(t *testing.T) {
	for source, want := range map[string]string{
		"":                                   "",
		"config_version=5\n[a b]\nx/y.web=1": "[]config_version=5;[a b]x/y.web=1;",
		"[preset.0.options]\n\"a = b\"=1":    "[preset.0.options]a = b=1;",
		"[ a\\]b ]\nkey[0]=1":                "[a]b]key[0]=1;",
		"[a]\nmove left=1\ntrailing text":    "[a]moveleft=1;",
	} {
		if file := ParseConfig(source); file.Err != nil || outline(file) != want {
			t.Errorf("%q: got %s, %v, want %s", source, outline(file), file.Err, want)
		}
	}
	if file := ParseConfig("[a"); file.Err == nil {
		t.Error("an open header gave no error")
	}
}

func TestErrors(t *testing.T) {
	const start = "[a]\nkept = 1\n"
	for _, test := range []struct{ rest, at, message string }{
		{`x = "abc\"`, `"`, "no closing quote"},
		{`x = "\u12"`, `\u`, "escape is not valid"},
		{`x = "\ud83d"`, `\u`, "escape is not valid"},
		{"x =", "", "expected a value, but the file ends here"},
		{"x = é", "é", "expected a value, found 'é'"},
		{"x = -y", "y", "expected a digit"},
		{"x = [1 2]", "2", "expected `,` or `]`"},
		{"x = {1, 2}", ",", "expected `:`"},
		{"x = Array[int](1)", "1", "expected `[`"},
		{"x = Vector2(1, ", "(", "no closing `)`"},
		{`[node name="A"`, "", "expected `]`"},
		{"[1]", "1", "expected a section name"},
		{"<<<<<<< HEAD\nx = 1", "<<<<<<<", "Git conflict marker"},
		{"=======\nx = 1", "=======", "Git conflict marker"},
		{"x = {\n1: 2\n<<<<<<< HEAD\n}", "<<<<<<<", "Git conflict marker"},
		{"x = " + strings.Repeat("[", MaxDepth+1), "[", "nested more than"},
	} {
		source := start + test.rest
		file := Parse(source)
		if file.Err == nil {
			t.Errorf("%q: no error", test.rest)
			continue
		}
		if at := source[file.Err.Start:file.Err.End]; at != test.at || !strings.Contains(file.Err.Error(), test.message) {
			t.Errorf("%q: got %q at %q, want %q at %q", test.rest, file.Err, at, test.message, test.at)
		}
		if got := outline(file); got != "[a]kept=1;" {
			t.Errorf("%q: kept %s", test.rest, got)
		}
	}
	if Parse("no scene here").Err == nil {
		t.Error("text without a header gave no error")
	}
	if deepest, _ := parseValue(t, strings.Repeat("[", MaxDepth)+strings.Repeat("]", MaxDepth)); deepest.Kind != Array {
		t.Errorf("MaxDepth arrays gave kind %d", deepest.Kind)
	}
}

func TestConversions(t *testing.T) {
	for _, test := range []struct {
		text                   string
		number                 float64
		isInt, isFloat, isTrue bool
	}{
		{"-3", -3, true, true, false},
		{"0.5", 0.5, false, true, false},
		{"inf_neg", math.Inf(-1), false, true, false},
		{`"1"`, 0, false, false, false},
		{`"true"`, 0, false, false, false},
		{"true", 0, false, false, true},
	} {
		value, _ := parseValue(t, test.text)
		whole, isInt := value.Int()
		number, isFloat := value.Float()
		if isInt != test.isInt || isInt && float64(whole) != test.number ||
			isFloat != test.isFloat || number != test.number || value.IsTrue() != test.isTrue {
			t.Errorf("%s: got %v %v, %v %v, %v", test.text, whole, isInt, number, isFloat, value.IsTrue())
		}
	}
}

func TestOffsets(t *testing.T) {
	value, source := parseValue(t, `&"a\"\u00e9b"`)
	if got, want := value.Offsets(source), []int{8, 9, 11, 11, 17, 18}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(scene)
	f.Add(`a=Dictionary[int, X]({1: Object(A,"b":&"\ud83d\ude00\n", "c": -1e3)})` + "\n[a\\] b]\n\"k\"=#fff")
	f.Fuzz(func(t *testing.T, source string) {
		if quick, full := Check(source), Parse(source).Err; !reflect.DeepEqual(quick, full) {
			t.Errorf("Check gives %v, and Parse %v", quick, full)
		}
		whole := Span{0, len(source)}
		for _, file := range []*File{Parse(source), ParseConfig(source)} {
			if file.Err != nil {
				checkInside(t, file.Err.Span, whole)
			}
			for _, section := range file.Sections {
				checkInside(t, section.Span, whole)
				for _, property := range slices.Concat(section.Attrs, section.Props) {
					checkInside(t, property.Span, whole)
					checkValue(t, source, property.Value, property.Span)
				}
			}
		}
	})
}

func checkInside(t *testing.T, inner, outer Span) {
	if inner.Start < outer.Start || inner.Start > inner.End || inner.End > outer.End {
		t.Fatalf("%v is not inside %v", inner, outer)
	}
}

func checkValue(t *testing.T, source string, value Value, outer Span) {
	checkInside(t, value.Span, outer)
	if value.Kind == String {
		offsets := value.Offsets(source)
		if len(offsets) != len(value.Text)+1 {
			t.Fatalf("%q has offsets %v", value.Text, offsets)
		}
		for i, c := range []byte(value.Text) {
			if written := source[offsets[i]]; written != c && written != '\\' {
				t.Fatalf("byte %d of %q points at %q", i, value.Text, written)
			}
		}
	}
	for _, item := range value.Items {
		checkValue(t, source, item, value.Span)
	}
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat(scene, 100)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		Parse(source)
	}
}
