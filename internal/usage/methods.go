package usage

import (
	"slices"
	"sort"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func (g *Game) indexedMethodUsers(method *resolve.Func) []part {
	file := fileOf(method.Class.Script)
	if isTest(method.Class) || g.Flow.TriggerOf(method) != 0 || inAddons(file.res) || len(g.SceneCalls(method.Name)) > 0 {
		return []part{file}
	}
	return []part{{name: method.Name}}
}

func (g *Game) indexedNameUsers(name string) []part {
	var users []part
	for _, call := range g.Calls(name) {
		users = append(users, partOf(call.Func))
	}
	for _, mention := range g.Mentions(name) {
		users = append(users, partOf(mention.Func))
	}
	return users
}

func (g *Game) otherMethodUsers(method *resolve.Func) []part {
	file := fileOf(method.Class.Script)
	if mayOverrideUnseen(method) || g.mayBeCalledUnnamed(method) || g.mayBeSent(method) || g.calledByAnyName(method.Class) || g.inPlugin(file.res) || g.besideUnreadScene(file.res) {
		return []part{file}
	}
	var users []part
	for _, text := range g.textsWith(method.Name) {
		for _, offset := range text.find(method.Name) {
			user := g.partAt(text, offset)
			// C# has no keyword before a declaration, and a namesake's is no use.
			declares := user.method != nil && user.method.Name == method.Name && user.method.Class.IsCSharp()
			if !declares && !strings.HasSuffix(strings.TrimRight(text.source[:offset], " \t"), "func") {
				users = append(users, user)
			}
		}
	}
	for _, pattern := range g.allPatterns() {
		if pattern.fitsMethod(method.Name) {
			users = append(users, pattern.owner)
		}
	}
	return users
}

// mayOverrideUnseen reports whether the engine, or a base that was not read, may call a method.
func mayOverrideUnseen(method *resolve.Func) bool {
	class := method.Class
	if class.Native == "" || engine.Has(class.Native, method.Name) {
		return true
	}
	// A script that extends Node can sit on a node of any class, and the class table lacks some of Object's virtuals.
	return strings.HasPrefix(method.Name, "_") && (engine.AnyHas(method.Name) || objectVirtual(method.Name))
}

func objectVirtual(name string) bool {
	return strings.HasPrefix(name, "_iter_") || strings.Contains(name, "_property")
}

// mayBeSent reports whether another program may call a method as an RPC.
func (g *Game) mayBeSent(method *resolve.Func) bool {
	rpc := g.Ops.Table(method.Class).ByName[method.Name]
	if rpc == nil {
		return false
	}
	// A cheater needs no line in the game to call an any_peer RPC.
	if rpc.AnyPeer || !rpc.Certain || len(g.Ops.Endpoints()) == 0 || g.LacksPartner() {
		return true
	}
	for _, partner := range g.Partners() {
		if len(partner.Mentions(method.Name))+len(partner.Calls(method.Name)) > 0 {
			return true
		}
	}
	return false
}

// calledByAnyName reports whether code picks among a class's methods at run time, as a console does with `call(command)`.
func (g *Game) calledByAnyName(class *resolve.Class) bool {
	mayBe := func(object *resolve.Value) bool {
		return slices.ContainsFunc(object.Classes, class.Related) || object.Class != nil && class.Related(object.Class)
	}
	for _, call := range g.Calls("call", "callv", "call_deferred", "has_method", "get_method_list") {
		if _, named := call.Arg(0).Text(); !named && mayBe(call.On()) {
			return true
		}
	}
	for _, call := range g.Calls("Callable") {
		if len(call.Args) == 2 && !isString(call.Args[1]) && mayBe(call.Arg(0)) {
			return true
		}
	}
	return slices.ContainsFunc(g.Calls("execute"), func(call *resolve.Call) bool { return call.On().MayBe("Expression") && mayBe(call.Arg(1)) })
}

func isString(expr parser.Expr) bool {
	_, is := expr.(*parser.String)
	return is
}

// MethodAt returns the method of a script whose text holds a place, or nil.
func (g *Game) MethodAt(script *project.Script, at project.Location) *resolve.Func {
	if script.CSharp != nil {
		return g.csharpMethodAt(at)
	}
	methods := g.methods.Get(script, func() []*resolve.Func {
		methods := methodsIn(g.ClassOf(script))
		slices.SortFunc(methods, func(a, b *resolve.Func) int { return a.Syntax.Range().Start - b.Syntax.Range().Start })
		return methods
	})
	i := sort.Search(len(methods), func(i int) bool { return script.Locate(methods[i].Syntax).End > at.Start })
	if i < len(methods) && script.Locate(methods[i].Syntax).Start <= at.Start {
		return methods[i]
	}
	return nil
}

// methodsIn returns the methods of a class, which may be nil, and of those inside it.
func methodsIn(class *resolve.Class) []*resolve.Func {
	if class == nil {
		return nil
	}
	methods := slices.Clone(class.Methods)
	for _, inner := range class.Inner() {
		methods = append(methods, methodsIn(inner)...)
	}
	return methods
}
