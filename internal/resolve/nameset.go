package resolve

// nameSet is a set of names that says no quickly, as it must for most names in a project's code.
type nameSet struct {
	names  map[string]bool
	sketch [1 << 16]bool
}

func sketchOf(name string) uint16 {
	size := len(name)
	return uint16(size*7919 + int(name[0])*1031 + int(name[size/2])*131 + int(name[size-1]))
}

func (s *nameSet) add(names ...string) {
	for _, name := range names {
		if name != "" {
			s.names[name], s.sketch[sketchOf(name)] = true, true
		}
	}
}

func (s *nameSet) has(name string) bool {
	return name != "" && s.sketch[sketchOf(name)] && s.names[name]
}
