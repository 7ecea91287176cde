package blame

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// alike holds properties that change together, and the methods that change them.
var alike = []struct{ properties, methods string }{
	{"position global_position transform global_transform", "move_and_slide move_and_collide translate global_translate translate_object_local move_local_x move_local_y apply_impulse apply_central_impulse apply_force apply_central_force"},
	{"rotation global_rotation rotation_degrees global_rotation_degrees quaternion basis global_basis transform global_transform", "rotate rotate_x rotate_y rotate_z rotate_object_local global_rotate look_at look_at_from_position"},
	{"scale global_scale", "apply_scale scale_object_local"},
	{"visible", "show hide popup popup_centered"},
	{"animation current_animation assigned_animation frame playing", "play play_backwards stop pause queue"},
	{"current enabled", "make_current clear_current"},
	{"text", "append_text add_text clear"},
	{"emitting", "restart"},
}

var (
	// parts are the fields by which a vector, a colour or a transform is changed in place.
	parts = strings.Fields("x y z w r g b a origin")
	// mutators change a container in place.
	mutators = strings.Fields("append append_array push_back push_front insert merge assign erase remove_at pop_back pop_front clear")
)

// change is a line that changes a property of some object.
type change struct {
	fn *resolve.Func
	at project.Location
	on *resolve.Value
}

// Written returns the line most likely to write a property or a variable of a node; else [Source.Declared].
func (s *Source) Written(n Node, property string) project.Location {
	p := s.follow(n, "")
	if p.game == nil {
		return p.declared()
	}
	property, _, _ = strings.Cut(property, ":")
	at, best := p.declared(), 0
	for _, c := range changesOf(p.game.Program, property) {
		if score := p.likelihood(c, property); score > best {
			at, best = c.at, score
		}
	}
	return at
}

// likelihood prefers code that runs during play to what sets a node up on every peer. It is 0 for a change of another node.
func (p spot) likelihood(c change, property string) int {
	score := 0
	switch {
	case flow.IsTestOrEditorCode(c.fn):
		return 0
	case p.is(c.on):
		score = 3
	case !c.on.Self && len(c.on.Nodes)+len(c.on.Origins) == 0 && c.on.Class == nil && p.class != nil && p.class.Has(property):
		score = 2
	default:
		return 0
	}
	if c.fn.Kind == resolve.Setter || p.game.Flow.TriggerOf(c.fn)&api.Start != 0 {
		return score
	}
	return score + 2
}

// changesOf returns the changes of a property on any object, those that name it first.
func changesOf(program *resolve.Program, property string) []change {
	properties, methods := []string{property}, []string(nil)
	for _, group := range alike {
		if names := strings.Fields(group.properties); slices.Contains(names, property) {
			properties, methods = append(properties, names...), append(methods, strings.Fields(group.methods)...)
		}
	}
	var changes []change
	for _, name := range properties {
		first := len(changes)
		for _, write := range program.Writes(name) {
			if write.Local == nil {
				changes = append(changes, change{write.Func, write.At(), write.On()})
			}
		}
		inPlace := func(holder resolve.Expr, at project.Location) {
			if holder.Syntax != nil && flow.LastName(holder.Syntax) == name && holder.Func.LocalIn(holder.Syntax) == nil {
				changes = append(changes, change{holder.Func, at, flow.OwnerOfName(holder)})
			}
		}
		for _, part := range parts {
			for _, write := range program.Writes(part) {
				inPlace(resolve.Expr{Func: write.Func, Syntax: write.Receiver}, write.At())
			}
		}
		for _, call := range program.Calls(mutators...) {
			inPlace(flow.Subject(call), call.At())
		}
		slices.SortStableFunc(changes[first:], func(a, b change) int {
			return cmp.Or(cmp.Compare(a.at.File.Path, b.at.File.Path), cmp.Compare(a.at.Start, b.at.Start))
		})
		for _, call := range program.Calls("tween_property") {
			if path, _ := call.Arg(1).Text(); path == name || strings.HasPrefix(path, name+":") {
				changes = append(changes, change{call.Func, call.At(), call.Arg(0)})
			}
		}
	}
	for _, call := range program.Calls(methods...) {
		changes = append(changes, change{call.Func, call.At(), call.On()})
	}
	return changes
}
