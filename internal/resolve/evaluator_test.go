package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/resolve"
)

func scriptOf(text string) *resolve.Program {
	return programOf(fstest.MapFS{"a.gd": {Data: []byte("extends Node\n" + text)}}, nil)
}

func probed(text string) *resolve.Value { return scriptOf(text).Calls("probe")[0].Arg(0) }

func TestALoopSeesTheWritesOfItsEarlierPasses(t *testing.T) {
	for body, want := range map[string][]string{
		"var a = 'first'\n\tfor i in 3:\n\t\tprobe(a)\n\t\ta = 'later'":   {"first", "later"},
		"for i in 3:\n\t\tvar a = 'first'\n\t\tprobe(a)\n\t\ta = 'later'": {"first"},
		"var a = 'first'\n\tprobe(a)\n\tfor i in 3:\n\t\ta = 'later'":     {"first"},
	} {
		if got := probed("func f():\n\t" + body + "\n"); !slices.Equal(got.Texts, want) || got.Partial {
			t.Errorf("%q gives %q, partial %t; want just %q", body, got.Texts, got.Partial, want)
		}
	}
}

func TestAValueWithTooManyAlternativesIsPartial(t *testing.T) {
	const most = 64
	for _, count := range []int{most, most + 1} {
		texts := make([]string, count)
		for i := range texts {
			texts[i] = fmt.Sprintf("'t%d'", i)
		}
		got := probed("const ALL = [" + strings.Join(texts, ", ") + "]\nfunc f():\n\tprobe(ALL.pick_random())\n")
		if len(got.Texts) != most || got.Partial != (count > most) {
			t.Errorf("of %d texts, %d are listed, and partial is %t", count, len(got.Texts), got.Partial)
		}
	}
}

func TestCalleesSeenInsideACycleAreNotKept(t *testing.T) {
	p := scriptOf(`
class Link:
	func next() -> Link:
		return Link.new()
class Other:
	func next() -> Link:
		return Link.new()
var link = Link.new()
var ahead = Link.new()
func advance():
	ahead = link.next() as Link
	link = ahead as Link
`)
	p.Classes[0].Var("link").Value() // On the way, link.next() is met while link is still unknown.
	callees, sure := p.Calls("next")[0].Callees()
	if len(callees) != 1 || callees[0].Class.Name() != "Link" || !sure {
		t.Errorf("got %d callees, sure %t; want just that of Link", len(callees), sure)
	}
}

func TestEachMemberOfACycleSeesAllOfIt(t *testing.T) {
	for _, order := range [][]string{{"a", "b"}, {"b", "a"}} {
		class := scriptOf("var a = 'A'\nvar b = 'B'\nfunc swap():\n\ta = b\n\tb = a\n").Classes[0]
		for _, name := range order {
			if got := class.Var(name).Value(); !slices.Equal(slices.Sorted(slices.Values(got.Texts)), []string{"A", "B"}) {
				t.Errorf("in the order %v, %s can be %q", order, name, got.Texts)
			}
		}
	}
}

func TestWhatLeadsBackToItselfEnds(t *testing.T) {
	for text, want := range map[string]string{
		"var a = [b[0]]\nvar b = [a[0]]\nfunc f():\n\tprobe(a[0])\n":                    "Variant",
		"enum { A = B, B = A }\nfunc f():\n\tprobe(A)\n":                                "int",
		"func f():\n\tvar n = self\n\twhile n:\n\t\tprobe(n)\n\t\tn = n.get_parent()\n": "Node",
	} {
		if got := probed(text); got.String() != want || !got.Partial {
			t.Errorf("%q gives %s, partial %t; want some %s", text, got, got.Partial, want)
		}
	}
}

func TestPastASafetyNetOnlyTheDeclaredTypeIsKnown(t *testing.T) {
	for _, test := range []struct {
		name   string
		length int
		last   string
		want   string
	}{
		{"a long chain", 2000, "Timer.new()", "Timer"},
		{"too long a chain", 20_000, "Timer.new()", "Node"},
		{"a large cycle", 200, "Timer.new() if true else v0", "Node made"},
		{"too large a cycle", 2000, "Timer.new() if true else v0", "Node"},
	} {
		var text strings.Builder
		for i := range test.length {
			fmt.Fprintf(&text, "var v%d: Node = v%d\n", i, i+1)
		}
		fmt.Fprintf(&text, "var v%d: Node = %s\n", test.length, test.last)
		for _, v := range scriptOf(text.String()).Classes[0].Vars[:100] {
			got := v.Value().String()
			if got == "Node" && len(v.Value().Origins) > 0 {
				got += " made"
			}
			if got != test.want {
				t.Fatalf("in %s, %s is %q, want %q", test.name, v.Name, got, test.want)
			}
		}
	}
}
