// Package api says what a library's methods, signals, properties and callbacks mean for netcode.
//
// The stages ask for a meaning, such as "changes the scene", and never for a name. A new library is more rows.
package api

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Kind tells what sort of member a [Row] is about.
type Kind uint8

// The kinds of member.
const (
	Method Kind = iota
	Property
	Signal
	// Callback is a script's method that the library calls.
	Callback
)

// Row is what is known of one member. It sets only the columns that apply.
type Row struct {
	Kind Kind
	// Class is the engine class that has the member, or the addon's class that calls a callback; "" for a name that is telling enough alone.
	Class string
	Name  string
	// Since is the first minor version of Godot 4 that has the member.
	Since int
	// Addon is nil for Godot's own rows. From is its first release that has the member, or nil.
	Addon *Addon
	From  Release
	// Setting is the project setting, on by default, without which an addon's member does nothing.
	Setting string

	Does Operation
	// Trigger is what sets a signal or a callback off, or what runs a callable that a method or a property is given.
	Trigger Trigger
	// On is the peers that an addon emits a signal or runs a callback on, where the trigger does not tell.
	On Audience
	// Like names the signal of Godot's MultiplayerAPI that an addon's signal passes on.
	Like  string
	Guard Guard
	// SetBy names the method that changes what this one returns, or that switches this callback.
	SetBy string
	// Transport is the kind of peer that a method starts, where the method alone tells.
	Transport *Transport
	Lobby     LobbyUse
	Rollback  RollbackUse
}

// Table is the rows that hold for one project.
type Table struct {
	// Addons holds those that the project uses. Their rows come before Godot's.
	Addons      []Addon
	byName      map[member][]*Row
	byOperation map[Operation][]string
	byLike      map[string][]string
}

type member struct {
	kind Kind
	name string
}

// godotTables holds the tables of the projects that use no addon, by Godot's minor version.
var godotTables lazy.Map[int, *Table]

// For returns the table of a program, for a version of Godot. With no minor version it has all of Godot's rows.
func For(program *resolve.Program, version project.Version) *Table {
	var addons []Addon
	for _, library := range libraries() {
		if library.usedBy(program) {
			addons = append(addons, Addon{library, library.releaseIn(program)})
		}
	}
	if addons == nil {
		return godotTables.Get(version.Minor, func() *Table { return newTable(program, version, nil) })
	}
	return newTable(program, version, addons)
}

func newTable(program *resolve.Program, version project.Version, addons []Addon) *Table {
	table := &Table{Addons: addons, byName: map[member][]*Row{}, byOperation: map[Operation][]string{}, byLike: map[string][]string{}}
	for i, addon := range addons {
		for _, row := range addon.Rows() {
			if row.Addon = &addons[i]; !addon.Release.Before(row.From) && !addon.turnedOff(program, row.Setting) {
				table.add(&row)
			}
		}
	}
	for _, row := range godot() {
		if version.Minor < 0 || row.Since <= version.Minor {
			table.add(&row)
		}
	}
	return table
}

// turnedOff reports whether a setting, which may be "", is false, and no code sets the library's property of that name.
func (l *Library) turnedOff(program *resolve.Program, setting string) bool {
	section, key, _ := strings.Cut(setting, "/")
	variants := program.Settings.Variants(section, key)
	if len(variants) != 1 || variants[0].Key != key || variants[0].Value.IsTrue() {
		return false
	}
	return !slices.ContainsFunc(program.Writes(path.Base(key)), func(write *resolve.Write) bool {
		receiver, named := write.Receiver.(*parser.Ident)
		return named && slices.Contains(l.Signs, receiver.Name) && !l.Owns(write.Func.Class)
	})
}

func (t *Table) add(row *Row) {
	if row.Like != "" {
		t.byLike[row.Like] = append(t.byLike[row.Like], row.Name)
	}
	key := member{row.Kind, row.Name}
	t.byName[key] = append(t.byName[key], row)
	if !slices.Contains(t.byOperation[row.Does], row.Name) {
		t.byOperation[row.Does] = append(t.byOperation[row.Does], row.Name)
	}
}

// none is the row of a member that means nothing.
var none = &Row{}

// Call returns the row of a call, which may be nil. It is an empty row if the table has none.
func (t *Table) Call(call *resolve.Call) *Row {
	if call == nil {
		return none
	}
	for _, row := range t.byName[member{Method, call.Name}] {
		if (row.Class == "" || CallsOn(call, row.Class)) && (row.Addon == nil || row.Addon.mayGet(call)) {
			return row
		}
	}
	return none
}

// mayGet reports whether a call can be of the library's method, and not of one that the game has under the same name.
func (l *Library) mayGet(call *resolve.Call) bool {
	callees, sure := call.Callees()
	return !sure || len(callees) == 0 || l.Owns(callees[0].Class)
}

// CallsOn reports whether a call is of an engine class's method: by its receiver or, if that is unknown, because no script has the name.
func CallsOn(call *resolve.Call, class string) bool {
	if call.Engine(class) {
		return true
	}
	if call.Receiver == nil || (resolve.Expr{Func: call.Func, Syntax: call.Receiver}).Declared().Name != "" {
		return false
	}
	wrappers, _ := call.Callees()
	return call.On().Name == "" && len(wrappers) == 0
}

// Property returns the row of a property, by its name alone. It is an empty row if the table has none.
func (t *Table) Property(name string) *Row { return t.first(member{Property, name}) }

// Callback returns the row of a callback. It is an empty row if the table has none.
func (t *Table) Callback(name string) *Row { return t.first(member{Callback, name}) }

// AddonCallback returns the row of a method that an addon calls. It is an empty row for any other function.
func (t *Table) AddonCallback(fn *resolve.Func) *Row {
	if len(t.Addons) == 0 || fn.Kind != resolve.Method {
		return none
	}
	for _, row := range t.byName[member{Callback, fn.Name}] {
		if row.Addon != nil && (row.Class == "" || fn.Class.Extends(row.Class)) {
			return row
		}
	}
	return none
}

// InAddon reports whether a class, which may be nil, belongs to one of the table's addons.
func (t *Table) InAddon(class *resolve.Class) bool {
	return slices.ContainsFunc(t.Addons, func(addon Addon) bool { return addon.Owns(class) })
}

// Like returns the names of the addons' signals that pass on one of Godot's.
func (t *Table) Like(signal string) []string { return slices.Clip(t.byLike[signal]) }

func (t *Table) first(key member) *Row {
	if rows := t.byName[key]; len(rows) > 0 {
		return rows[0]
	}
	return none
}

// Signal returns the row of an object's signal. It is an empty row if the table has none, or the game itself declares the signal.
func (t *Table) Signal(on *resolve.Value, name string) *Row {
	for _, row := range t.byName[member{Signal, name}] {
		if on.Class.Signal(name) != nil && (row.Addon == nil || !row.Addon.Owns(on.Class)) {
			continue
		}
		if row.Class == "" || on.Is(row.Class) || row.Trigger == Control && on.MayBe(row.Class) {
			return row
		}
	}
	return none
}

// Names returns the names of the members that do one of the operations.
func (t *Table) Names(operations ...Operation) []string {
	if len(operations) == 1 {
		return slices.Clip(t.byOperation[operations[0]])
	}
	var names []string
	for _, operation := range operations {
		names = append(names, t.byOperation[operation]...)
	}
	return names
}

// Does reports whether a call, which may be nil, does one of the operations.
func (t *Table) Does(call *resolve.Call, operations ...Operation) bool {
	return slices.Contains(operations, t.Call(call).Does)
}

// Calls returns a program's calls that do one of the operations.
func (t *Table) Calls(program *resolve.Program, operations ...Operation) []*resolve.Call {
	var calls []*resolve.Call
	for _, call := range program.Calls(t.Names(operations...)...) {
		if t.Does(call, operations...) {
			calls = append(calls, call)
		}
	}
	return calls
}
