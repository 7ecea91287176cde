package resolve

import "gdnetlint/parser"

// retire takes a program apart, which may be nil, and returns its scripts' classes by their syntax.
// They hold nothing that depends on another file, so the next program can use those whose text is the same.
func (p *Program) retire() map[*parser.Class]*Class {
	if p == nil {
		return nil
	}
	for _, call := range p.answered {
		call.callees, call.asked = nil, false
	}
	for _, lazy := range p.evaluated {
		lazy.value = nil
	}
	for _, c := range p.Classes {
		c.Base, c.Subclasses, c.Native, c.state, c.nodes, c.self, c.asValue = nil, nil, "", unlinked, nil, nil, nil
		c.Program, c.Script = nil, nil // A class that is not used again lives on while its neighbours in memory do.
	}
	classes := make(map[*parser.Class]*Class, len(p.byScript))
	for _, class := range p.byScript {
		classes[class.Syntax] = class
	}
	return classes
}
