package resolve

// classIndex is what one class's code declares and uses. It follows from the class's text alone,
// except for what [Class.settleCalls] changes.
type classIndex struct {
	funcs []*Func

	methods    nameList[*Func]
	vars       nameList[*Var]
	signals    nameList[*Signal]
	otherNames nameList[string]
	calls      nameList[*Call]
	mentions   nameList[Expr]
	// writes holds the assignments, and the calls that set a property.
	assignments, writes nameList[*Write]

	// ambiguous holds positions in calls.
	ambiguous []int
}

func (x *indexer) index(class *Class) *classIndex {
	firstFunc := x.funcs.Mark() // An outer class may be collecting its methods.
	x.class(class)
	index := &classIndex{
		funcs:      x.funcs.Take(firstFunc),
		mentions:   x.mentions.Take(0),
		methods:    listOf(class.Methods, (*Func).name),
		vars:       listOf(class.Vars, (*Var).name),
		signals:    listOf(class.signals, (*Signal).name),
		otherNames: listOf(class.otherNames, itself),
	}
	for _, fn := range index.funcs {
		for _, call := range fn.Calls {
			if ambiguous(call.Name) {
				index.ambiguous = append(index.ambiguous, x.namedCalls.Mark())
				if calls, _ := indirect(call.Name); calls {
					fn.Outermost().CallsIndirectly = true
				}
			}
			x.namedCalls.Push(hashed[*Call]{hashOf(call.Name), call})
		}
	}
	index.calls, index.assignments = x.namedCalls.Take(0), propertyWrites(index.funcs)
	return index
}

func propertyWrites(funcs []*Func) nameList[*Write] {
	count := 0
	for _, fn := range funcs {
		count += len(fn.Writes)
	}
	writes := make(nameList[*Write], 0, count)
	for _, fn := range funcs {
		for _, write := range fn.Writes {
			if write.Local == nil {
				writes = append(writes, hashed[*Write]{hashOf(write.Name), write})
			}
		}
	}
	return writes
}

func (f *Func) name() string    { return f.Name }
func (v *Var) name() string     { return v.Name }
func (s *Signal) name() string  { return s.Syntax.Name.Name }
func itself(name string) string { return name }
