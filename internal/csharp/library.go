package csharp

import (
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// spellings reads a table: each line has the model's name for something, then the names that C# has for it.
func spellings(table string) map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(table) {
		if words := strings.Fields(line); len(words) > 0 {
			for _, name := range words[1:] {
				names[name] = words[0]
			}
		}
	}
	return names
}

// globalFunctions has the static methods that are global functions under another name. Those of GD and Mathf are otherwise only respelled.
var globalFunctions = spellings(`
	print       Console.WriteLine Console.Write Debug.WriteLine Debug.Print
	printerr    GD.PrintErr
	printraw    GD.PrintRaw
	prints      GD.PrintS
	printt      GD.PrintT
	randf_range GD.RandRange
	randf       Random.NextDouble Random.NextSingle
	randi       Random.Next Random.NextInt64 Guid.NewGuid
	assert      Debug.Assert
	int         int.Parse Convert.ToInt16 Convert.ToInt32 Convert.ToInt64 Convert.ToUInt32 Convert.ToUInt64
	float       float.Parse Convert.ToSingle Convert.ToDouble
	str         String.Format String.Concat String.Join Convert.ToString
	is_instance_valid Object.IsInstanceValid
	instance_from_id  Object.InstanceFromId
`)

// collectionMethods has those of .NET's collections, of LINQ, and of Godot's collections in C#.
var collectionMethods = spellings(`
	append       Add Enqueue Push AddLast
	append_array AddRange UnionWith
	erase        Remove TryRemove
	has          Contains ContainsKey
	find         IndexOf
	size         Count Length
	front        First FirstOrDefault Single SingleOrDefault Find Peek MinBy MaxBy
	back         Last LastOrDefault
	pop_front    Dequeue
	pop_back     Pop
	get          GetValueOrDefault ElementAt
	filter       Where FindAll OrderBy OrderByDescending ThenBy ThenByDescending
	map          Select ForEach ConvertAll
	any          Any Exists
	all          All TrueForAll
	duplicate    ToList ToArray ToHashSet Distinct AsReadOnly Cast OfType
	slice        Take Skip GetRange
	sort         Sort
	clear        Clear
	remove_at    RemoveAt
	keys         Keys
	values       Values
`)

var textMethods = spellings(`
	length      Length
	begins_with StartsWith
	strip_edges Trim
	substr      Substring
	find        IndexOf
	to_lower    ToLowerInvariant
	to_upper    ToUpperInvariant
`)

// conversions has the type that each method of a Variant gives.
var conversions = spellings(`
	int        AsByte AsInt16 AsInt32 AsInt64 AsUInt16 AsUInt32 AsUInt64
	float      AsSingle AsDouble
	bool       AsBool
	Array      AsGodotArray
	Dictionary AsGodotDictionary
	Object     AsGodotObject
	PackedByteArray AsByteArray
`)

// libraryProperty translates the properties that are calls or other expressions to the model.
func (t *translator) libraryProperty(span parser.Span, on value, name *cssyntax.Node) (x value, ok bool) {
	switch word := name.Text; {
	case on.entryOf != nil && (word == "Key" || word == "Value"):
		return t.entryPart(span, on, word == "Key"), true
	case on.static != nil && on.name == "String" && word == "Empty":
		return text(span, ""), true
	case on.static != nil && word == finishedTask:
		return value{expr: t.opaque(span), typ: typ{foreign: finishedTask}}, true
	case on.static != nil && word == "Singleton" && engine.IsSingleton(on.name):
		return value{expr: on.expr, typ: on.typ}, true
	case on.static != nil && on.foreign == "Random" && word == "Shared", on.static == nil && word == "Value" && on.variant == no && isValueType(on.name):
		return value{expr: on.expr, typ: on.typ}, true
	case on.static == nil && (word == "Count" || word == "Length" || word == "Keys" || word == "Values"):
		return t.containerCall(invocation{span: span, on: on, name: name})
	}
	return x, false
}

// libraryCall translates the methods of .NET and of Godot's C# library that the model knows in another form.
func (t *translator) libraryCall(c invocation) (x value, ok bool) {
	if c.on.static != nil || c.on.foreign == "Random" {
		return t.staticCall(c)
	}
	if x, ok = t.objectCall(c); ok {
		return x, true
	}
	name := c.name.Text
	switch converted := conversions[name]; {
	case name == "Invoke" && (c.on.name == "Signal" || c.on.name == "Callable" || c.on.unknown()):
		return t.invoke(c, c.on), true
	case name == "SetValue" && len(c.args) == 2 && c.on.name == "" && c.on.class == nil && (c.on.unknown() && !t.hasMember[name] || strings.HasSuffix(c.on.foreign, "Info")):
		// Reflection sets a member whose name is not known.
		return value{expr: t.method(c.span, t.value(c.args[0]).expr, "set", t.opaque(c.on.expr.Range(), c.on.expr), t.value(c.args[1]).expr), typ: builtIn("void")}, true
	case name == "ConfigureAwait":
		return c.on, true
	case name == "As" && len(c.name.Types) == 1:
		return t.convert(c.span, c.on, t.scope.resolve(c.name.Types[0])), true
	case strings.HasPrefix(name, "As") && len(c.args) == 0 && !t.hasMember[name] && (converted != "" || engine.IsVariantType(engine.TypeInCSharp(name[2:]))):
		if converted == "" {
			converted = engine.TypeInCSharp(name[2:])
		}
		return t.convert(c.span, c.on, builtIn(converted)), true
	}
	return t.containerCall(c)
}

// objectCall translates what any object has, with or without a receiver.
func (t *translator) objectCall(c invocation) (x value, ok bool) {
	switch name, count := c.name.Text, len(c.args); {
	case name == "ToSignal" && count == 2:
		source, signal := t.value(c.args[0]), t.value(c.args[1])
		x = value{typ: typ{name: "Signal"}}
		if literal, known := signal.expr.(*parser.String); known {
			x.expr = t.selector(c.span, source.expr, t.ident(literal.Span, literal.Value))
		} else {
			x.expr = t.global(c.span, "Signal", source.expr, signal.expr)
		}
		return x, true
	case name == "IsInstanceValid" && count == 1:
		return t.globalCall(c, "is_instance_valid"), true
	case c.on.expr == nil:
	case name == "ToString":
		return value{expr: t.global(c.span, "str", c.on.expr), typ: builtIn("String")}, true
	case name == "Equals" && count == 1:
		return boolean(binary(c.span, c.on.expr, "==", t.value(c.args[0]).expr)), true
	}
	return x, false
}

func (t *translator) globalCall(c invocation, name string) value {
	result, _ := engine.GlobalResult(name)
	if engine.IsVariantType(name) {
		result = name
	}
	call := t.call(c.span, t.ident(t.at(c.name), name), t.values(c.args)...)
	return t.instantiated(c, nil, value{expr: call, typ: engineType(result)})
}

func (t *translator) staticCall(c invocation) (x value, ok bool) {
	owner, count := c.on.foreign, len(c.args)
	if owner == "" {
		owner = c.on.name
	}
	name := owner + "." + c.name.Text
	if global := globalFunctions[name]; global != "" {
		if owner == "Random" && c.on.static == nil && (c.receiver.Kind != cssyntax.Select || !c.receiver.Y.IsName("Shared")) {
			result, _ := engine.GlobalResult(global)
			return value{expr: t.call(c.span, t.selector(c.span, c.on.expr, t.ident(t.at(c.name), global)), t.values(c.args)...), typ: builtIn(result)}, true
		}
		return t.globalCall(c, global), true
	}
	switch {
	case owner == "GD" || owner == "Mathf" || owner == "Math" || owner == "MathF":
		global := engine.SnakeCase(c.name.Text)
		if _, known := engine.GlobalResult(global); known {
			return t.globalCall(c, global), true
		}
	case count == 1 && name == "Callable.From":
		return value{expr: t.value(c.args[0]).expr, typ: builtIn("Callable")}, true
	case count == 1 && (name == "Variant.From" || name == "Variant.CreateFrom"):
		return value{expr: t.value(c.args[0]).expr, typ: builtIn("Variant")}, true
	case count == 1 && (name == "String.IsNullOrEmpty" || name == "String.IsNullOrWhiteSpace"):
		return boolean(t.method(c.span, t.value(c.args[0]).expr, "is_empty")), true
	case count >= 2 && (name == "int.TryParse" || name == "float.TryParse") && isOut(c.args[count-1]):
		source := t.repeatable(c.args[0])
		t.unpack(c.args[count-1].X, func() value { return value{expr: t.global(t.at(c.args[0]), owner, source().expr), typ: builtIn(owner)} })
		return boolean(t.method(c.span, source().expr, "is_valid_"+owner)), true
	case count == 0 && (name == "Array.Empty" || name == "Enumerable.Empty") && len(c.name.Types) == 1:
		return value{expr: &parser.Array{Span: c.span}, typ: t.scope.array(&cssyntax.Type{Element: c.name.Types[0]})}, true
	}
	return t.taskCall(c, name)
}

func isOut(arg *cssyntax.Node) bool { return arg.Kind == cssyntax.Unary && arg.Text == "out" }

// containerCall translates the members of collections and strings. An unknown object has them unless the project declares the name.
func (t *translator) containerCall(c invocation) (x value, ok bool) {
	on, name, count := c.on, c.name.Text, len(c.args)
	keyed, guessed := on.name == "Dictionary", on.unknown() && !t.hasMember[name]
	method := collectionMethods[name]
	switch {
	case strings.HasPrefix(on.name, "String"):
		method = textMethods[name]
	case !keyed && !on.isList() && !guessed:
		return x, false
	case count == 2 && (name == "TryGetValue" || name == "Remove" || name == "TryRemove") && isOut(c.args[1]):
		return t.lookUpKey(c), true
	case count == 2 && (name == "Add" || name == "TryAdd"):
		target := &parser.Index{Span: parser.Span{Start: c.span.Start, End: t.at(c.args[0]).End}, X: on.expr, Index: t.value(c.args[0]).expr}
		t.stmts.Push(&parser.Assign{Span: c.span, Target: target, Op: "=", Value: t.typed(c.args[1], on.element()).expr})
		return value{expr: t.opaque(c.span), typ: typ{name: nothing}}, true
	case count == 0 && name == "Any":
		return boolean(not(t.method(c.span, on.expr, "is_empty"))), true
	}
	if method == "" {
		return x, false
	}
	args, _ := t.arguments(c, named{})
	receiver := on.expr
	if count == 1 && (method == "front" || method == "back" || method == "size") {
		receiver, args = t.method(c.span, receiver, "filter", args...), nil
	}
	nameSpan := t.at(c.name)
	x.expr = t.call(c.span, t.selector(parser.Span{Start: c.span.Start, End: nameSpan.End}, receiver, t.ident(nameSpan, method)), args...)
	x.typ = t.containerResult(c, method)
	return x, true
}

func (t *translator) containerResult(c invocation, method string) typ {
	switch on := c.on; {
	case len(c.name.Types) == 1 && method == "duplicate":
		return listOf(t.scope.resolve(c.name.Types[0]))
	case method == "keys":
		return listOf(on.key())
	case method == "values":
		return listOf(on.element())
	case on.name == "Dictionary" && method != "get" && method != "size" && method != "has":
		return typ{} // LINQ sees pairs.
	case method == "filter" || method == "duplicate" || method == "slice":
		return listOf(on.element())
	case method == "front" || method == "back" || method == "get" || strings.HasPrefix(method, "pop_"):
		return on.element()
	}
	result, _ := engine.VariantMember(c.on.name, method)
	return engineType(result)
}

// lookUpKey translates `TryGetValue(key, out x)`, and `Remove(key, out x)`.
func (t *translator) lookUpKey(c invocation) value {
	dictionary, key := t.again(c.receiver, c.on), t.repeatable(c.args[0])
	t.unpack(c.args[1].X, func() value {
		return value{expr: &parser.Index{Span: c.span, X: dictionary().expr, Index: key().expr}, typ: c.on.element()}
	})
	method := "erase"
	if c.name.Text == "TryGetValue" {
		method = "has"
	}
	return boolean(t.call(c.span, t.selector(c.span, dictionary().expr, t.ident(t.at(c.name), method)), key().expr))
}
