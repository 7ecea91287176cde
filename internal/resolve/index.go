package resolve

// classIndex is what one class's code declares and uses. It follows from the class's text alone,
// except for what [Class.settleCalls] changes.
type classIndex struct {
	funcs []*Func

	methods    []named[*Func]
	vars       []named[*Var]
	signals    []named[*Signal]
	otherNames []named[string]
	calls      []named[*Call]
	mentions   []named[Expr]
	// writes holds the assignments, and the calls that set a property.
	assignments, writes []named[*Write]

	// ambiguous holds positions in calls.
	ambiguous []int
}

func (x *indexer) index(class *Class) *classIndex {
	firstFunc := x.funcs.Mark() // An outer class may be collecting its methods.
	x.class(class)
	index := &classIndex{
		funcs:      x.funcs.Take(firstFunc),
		mentions:   x.mentions.Take(0),
		methods:    listOf(x, class.Methods, (*Func).name),
		vars:       listOf(x, class.Vars, (*Var).name),
		signals:    listOf(x, class.signals, (*Signal).name),
		otherNames: listOf(x, class.otherNames, itself),
	}
	for _, fn := range index.funcs {
		if fn.cellIndex = class.newCell(); x.translated != nil {
			fn.sortBySource()
		}
		for _, call := range fn.Calls {
			if ambiguous(call.Name) {
				index.ambiguous = append(index.ambiguous, x.namedCalls.Mark())
				if calls, _ := indirect(call.Name); calls {
					fn.Outermost().CallsIndirectly = true
				}
			}
			x.namedCalls.Push(named[*Call]{x.position(call.Name), call})
		}
	}
	index.calls, index.assignments = x.namedCalls.Take(0), propertyWrites(index.funcs, x.position)
	x.number(index)
	return index
}

func (x *indexer) number(index *classIndex) {
	x.numbers, x.names = x.symbols.addAll(x.numbers[:0], x.names), x.names[:0]
	renumber(index.methods, x.numbers)
	renumber(index.vars, x.numbers)
	renumber(index.signals, x.numbers)
	renumber(index.otherNames, x.numbers)
	renumber(index.calls, x.numbers)
	renumber(index.mentions, x.numbers)
	renumber(index.assignments, x.numbers)
}

func listOf[T any](x *indexer, items []T, nameOf func(T) string) []named[T] {
	list := make([]named[T], len(items))
	for i, item := range items {
		list[i] = named[T]{x.position(nameOf(item)), item}
	}
	return list
}

func propertyWrites(funcs []*Func, numberOf func(string) symbol) []named[*Write] {
	count := 0
	for _, fn := range funcs {
		count += len(fn.Writes)
	}
	writes := make([]named[*Write], 0, count)
	for _, fn := range funcs {
		for _, write := range fn.Writes {
			if write.Local == nil {
				writes = append(writes, named[*Write]{numberOf(write.Name), write})
			}
		}
	}
	return writes
}

func (f *Func) name() string    { return f.Name }
func (v *Var) name() string     { return v.Name }
func (s *Signal) name() string  { return s.Syntax.Name.Name }
func itself(name string) string { return name }
