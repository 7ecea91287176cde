package resolve

// nameSketch stands for a set of names. It says no quickly to most others, and never to one of the set.
type nameSketch [1 << 16]bool

func sketchOf(name string) uint16 {
	size := len(name)
	return uint16(size*7919 + int(name[0])*1031 + int(name[size/2])*131 + int(name[size-1]))
}

func (s *nameSketch) add(names ...string) {
	for _, name := range names {
		s[sketchOf(name)] = true
	}
}

func (s *nameSketch) mayHave(name string) bool { return name != "" && s[sketchOf(name)] }
