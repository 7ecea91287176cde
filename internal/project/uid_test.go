package project

import (
	"testing"
	"testing/fstest"
)

func filesOf(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func loaded(files fstest.MapFS, cache *Cache) *Project {
	p := NewFinder(files).Use(cache).Find(".")[0]
	p.Load(func(*Script) {})
	p.Link()
	return p
}

func autoloadOf(files fstest.MapFS, cache *Cache) string {
	if script, _ := loaded(files, cache).Autoloads[0].Node.Script(); script != nil {
		return script.Res
	}
	return ""
}

func TestAnAutoloadIsFoundByItsUID(t *testing.T) {
	for name, test := range map[string]struct {
		texts map[string]string
		want  string
	}{
		"named otherwise":    {map[string]string{"a.gd": "extends Node", "a.gd.uid": "uid://x\n"}, "res://a.gd"},
		"through a base":     {map[string]string{"a.gd": "extends Base", "a.gd.uid": "uid://x", "b.gd": "class_name Base extends Timer"}, "res://a.gd"},
		"a base by its path": {map[string]string{"a.gd": `extends "b.gd"`, "a.gd.uid": "uid://x"}, "res://a.gd"},
		"a copy shares it":   {map[string]string{"a.gd": "extends Node", "a.gd.uid": "uid://x", "b.gd": "extends Node", "b.gd.uid": "uid://x"}, ""},
		"its namesake wins":  {map[string]string{"a.gd": "extends Node", "a.gd.uid": "uid://x", "net_hub.gd": "extends Node", "net_hub.gd.uid": "uid://x"}, "res://net_hub.gd"},
		"a stale reference": {map[string]string{
			"net_hub.gd": "extends Node", "net_hub.gd.uid": "uid://x", "a.gd": "extends Node",
			"a.tscn": "[gd_scene]\n[ext_resource type=\"Script\" uid=\"uid://x\" path=\"res://a.gd\" id=\"1\"]\n",
		}, "res://net_hub.gd"},
		"no node, so nothing": {map[string]string{"a.gd": "extends Resource", "a.gd.uid": "uid://x"}, ""},
	} {
		test.texts[settingsName] = "[autoload]\nNetHub=\"*uid://x\"\n"
		if got := autoloadOf(filesOf(test.texts), nil); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnEditCanMakeAScriptAnAutoloads(t *testing.T) {
	cache := NewCache()
	files := filesOf(map[string]string{settingsName: "[autoload]\nNet=\"*uid://x\"\n", "a.gd": "extends Resource", "a.gd.uid": "uid://x"})
	before := autoloadOf(files, cache)
	files["a.gd"].Data = []byte("extends Node")
	cache.Changed("a.gd")
	if after := autoloadOf(files, cache); before != "" || after != "res://a.gd" {
		t.Errorf("got %q, then %q", before, after)
	}
}

func TestAResourceIsFoundByItsUIDAndOpenedOnDemand(t *testing.T) {
	p := loaded(filesOf(map[string]string{
		"sync.tres":   "[gd_resource type=\"SceneReplicationConfig\" uid=\"uid://x\"]\n\n[resource]\nproperties/0/spawn = true\n",
		"broken.tres": "[gd_resource uid=\"uid://y\"]\n[resource]\na = (\n",
	}), nil)
	if file := p.Resource(p.Resolve("uid://x", "")); file == nil || !file.Sections.Section("resource").Get("properties/0/spawn").IsTrue() {
		t.Errorf("got %v", file)
	}
	if problems := p.Problems(); len(problems) != 1 || problems[0].At.File.Path != "broken.tres" || p.Resolve("uid://y", "") != "res://broken.tres" {
		t.Errorf("got %v", problems)
	}
}
