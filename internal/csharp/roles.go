package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
)

// testAttributes has those by which NUnit, xUnit, MSTest, gdUnit4 and GoDotTest find their tests.
var testAttributes = strings.Fields("Test TestCase TestCaseSource TestFixture TestSuite TestClass TestMethod DataTestMethod Fact Theory GodotFact GodotTestCase")

// isTest reports whether a test runner runs the class, one of its bases, or a class around it.
func (c *class) isTest() bool {
	for ancestor := range c.lineage() {
		for _, p := range ancestor.parts {
			if p.extends && ancestor.base == nil && p.Bases[0].Name == "TestClass" || p.hasAttribute(func(name string) bool { return slices.Contains(testAttributes, name) }) {
				return true
			}
		}
	}
	return c.outer != nil && c.outer.isTest()
}

// hasAttribute looks at the part and at its members.
func (p part) hasAttribute(matches func(name string) bool) bool {
	named := func(attribute *cssyntax.Attribute) bool { return matches(attribute.Name) }
	return slices.ContainsFunc(p.Attributes, named) ||
		slices.ContainsFunc(p.Members, func(m *cssyntax.Member) bool { return slices.ContainsFunc(m.Attributes, named) })
}

// impliedMethods has those that the language and .NET call where the source does not name them.
var impliedMethods = strings.Fields("ToString Equals GetHashCode Dispose DisposeAsync Deconstruct GetEnumerator MoveNext GetAwaiter Add Main")

// calledUnseen returns the names of the class's methods that the language or a library may call.
func (c *class) calledUnseen() map[string]bool {
	open := false
	for ancestor := range c.lineage() {
		open = open || ancestor.baseUnknown || ancestor.foreignInterface
	}
	names := map[string]bool{}
	for _, p := range c.parts {
		for _, m := range p.Members {
			marked := slices.ContainsFunc(m.Attributes, func(attribute *cssyntax.Attribute) bool { return attribute.Name != "Rpc" })
			// A finalizer has no type, and an operator is static and has the keyword for its name.
			if open || marked || m.Type == nil || m.Name == "operator" || slices.Contains(impliedMethods, m.Name) {
				names[c.modelName(m)] = true
			}
		}
	}
	return names
}

// findInterfaces notes the interfaces that a type lists.
func (x *index) findInterfaces(c *class) {
	for _, p := range c.parts {
		for i, written := range p.Bases {
			if i == 0 && p.extends || c.kind == cssyntax.Enum {
				continue
			}
			if listed := x.scopeOf(c, p).resolve(written).class; listed == nil {
				c.foreignInterface = true
			} else if listed.kind == cssyntax.Interface {
				c.interfaces = append(c.interfaces, listed)
			}
		}
	}
}

// inheritInterfaces adds those that the type's own extend, and makes a class known to each of them.
func (c *class) inheritInterfaces() {
	for i := 0; i < len(c.interfaces) && i < maxBases; i++ {
		listed := c.interfaces[i]
		c.foreignInterface = c.foreignInterface || listed.foreignInterface
		for _, extended := range listed.interfaces {
			if !slices.Contains(c.interfaces, extended) {
				c.interfaces = append(c.interfaces, extended)
			}
		}
		if c.kind != cssyntax.Interface {
			listed.implementers = append(listed.implementers, c.res)
		}
	}
}
