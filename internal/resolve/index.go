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

func indexClass(class *Class) *classIndex {
	x := indexers.Get().(*indexer)
	x.class(class)
	index := &classIndex{
		funcs:      pop(&x.funcs, 0),
		mentions:   nameList[Expr]{pop(&x.mentions.items, 0), pop(&x.mentions.hashes, 0)},
		methods:    listOf(class.Methods, (*Func).name),
		vars:       listOf(class.Vars, (*Var).name),
		signals:    listOf(class.signals, (*Signal).name),
		otherNames: listOf(class.otherNames, itself),
	}
	x.fn = nil
	indexers.Put(x)

	count := 0
	for _, fn := range index.funcs {
		count += len(fn.Calls)
	}
	calls := make([]*Call, 0, count)
	for _, fn := range index.funcs {
		calls = append(calls, fn.Calls...)
	}
	for position, call := range calls {
		if ambiguous(call.Name) {
			index.ambiguous = append(index.ambiguous, position)
			if calls, _ := indirect(call.Name); calls {
				call.Func.Outermost().CallsIndirectly = true
			}
		}
	}
	index.calls, index.assignments = listOf(calls, (*Call).name), propertyWrites(index.funcs)
	return index
}

func propertyWrites(funcs []*Func) nameList[*Write] {
	count := 0
	for _, fn := range funcs {
		count += len(fn.Writes)
	}
	writes := make([]*Write, 0, count)
	for _, fn := range funcs {
		for _, write := range fn.Writes {
			if write.Local == nil {
				writes = append(writes, write)
			}
		}
	}
	return listOf(writes, (*Write).name)
}

func (f *Func) name() string    { return f.Name }
func (v *Var) name() string     { return v.Name }
func (s *Signal) name() string  { return s.Syntax.Name.Name }
func (c *Call) name() string    { return c.Name }
func (w *Write) name() string   { return w.Name }
func itself(name string) string { return name }
