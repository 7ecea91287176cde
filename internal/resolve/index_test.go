package resolve_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

func programOf(files fstest.MapFS, cache *project.Cache) *resolve.Program {
	return resolve.New(project.NewFinder(files).Use(cache).Find(".")[0])
}

func TestAnEditChangesWhatAnotherScriptsCallsMean(t *testing.T) {
	cache, other := project.NewCache(), &fstest.MapFile{}
	files := fstest.MapFS{"b.gd": other, "a.gd": {Data: []byte("extends Node\nfunc f(x):\n\tx.set_speed(1)\n\tx.jump.call()\n")}}
	for _, step := range []struct {
		text          string
		writes, jumps int
	}{{"", 1, 1}, {"var jump\nfunc set_speed(to):\n\tpass\n", 0, 0}, {"", 1, 1}} {
		other.Data = []byte("extends Node\n" + step.text)
		cache.Changed("b.gd")
		p := programOf(files, cache)
		if writes, jumps := len(p.Writes("speed")), len(p.Calls("jump")); writes != step.writes || jumps != step.jumps || len(p.Methods("f")[0].Writes) != writes {
			t.Errorf("with %q: %d writes and %d calls of jump", step.text, writes, jumps)
		}
	}
}

func TestCallsAmongManySiblings(t *testing.T) {
	files := fstest.MapFS{
		"base.gd":  {Data: []byte("class_name Base extends Node\nfunc act():\n\tact()\n")},
		"other.gd": {Data: []byte("extends Node\nfunc use(hero: Base):\n\thero.act()\n")},
	}
	const siblings = 50
	for n := range siblings {
		files[fmt.Sprintf("hero_%02d.gd", n)] = &fstest.MapFile{Data: []byte("extends Base\nfunc act():\n\tsuper()\nfunc again():\n\tact()\n")}
	}
	p := programOf(files, nil)
	callers := func(res string) (names []string) {
		sure, _ := p.CallsOf(p.ClassOf(p.Script(res)).Method("act"))
		for _, call := range sure {
			names = append(names, call.Func.Class.Name())
		}
		return names
	}
	if got, want := callers("res://hero_07.gd"), []string{"Base", "hero_07.gd", "other.gd"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := callers("res://base.gd"); len(got) != siblings+2 {
		t.Errorf("the base has %d callers", len(got))
	}
}

func TestAMethodKnowsTheVariablesThatItSets(t *testing.T) {
	p := programOf(fstest.MapFS{"a.gd": {Data: []byte("extends Node\nvar hp: int: set = store\nfunc store(value):\n\thp = value\n")}}, nil)
	if vars := p.Methods("store")[0].SetterOf; len(vars) != 1 || vars[0].Name != "hp" {
		t.Errorf("got %v", vars)
	}
}
