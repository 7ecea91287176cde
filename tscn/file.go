// Package tscn reads Godot's text format: scenes and resources (.tscn and
// .tres, formats 2 to 4) and settings (project.godot, export_presets.cfg).
//
// Everything it returns carries byte offsets into the source. Numeric bulk data
// is skipped unread, so a mistake inside it goes unnoticed.
package tscn

// Span is a half-open range of byte offsets in the source.
type Span struct{ Start, End int }

// File is a parsed file.
type File struct {
	Sections []*Section
	// Err is the first error. What was read before it is kept.
	Err *Error
}

// Error is the place where a file stops making sense.
type Error struct {
	Span
	Message string
}

func (e *Error) Error() string { return e.Message }

// Section is a [header] and the keys below it. Keys before any header are in a
// first section with an empty name and an empty span.
type Section struct {
	Span  // of the header
	Name  string
	Attrs []Property // inside the header
	Props []Property // below the header
}

// Property is a key with its value.
type Property struct {
	Span  // from the key through the value
	Key   string
	Value Value
}

// Section returns the first section of that name, or nil.
func (f *File) Section(name string) *Section {
	if f == nil {
		return nil
	}
	for _, section := range f.Sections {
		if section.Name == name {
			return section
		}
	}
	return nil
}

// Attr returns the value of a key in the header, or the zero Value.
func (s *Section) Attr(key string) Value {
	if s != nil {
		if attr := last(s.Attrs, key); attr != nil {
			return attr.Value
		}
	}
	return Value{}
}

// Get returns the value of a key below the header, or the zero Value.
func (s *Section) Get(key string) Value {
	if property := s.Property(key); property != nil {
		return property.Value
	}
	return Value{}
}

// Property returns a key below the header, or nil.
func (s *Section) Property(key string) *Property {
	if s == nil {
		return nil
	}
	return last(s.Props, key)
}

// last searches backwards because Godot keeps the last of duplicate keys.
func last(properties []Property, key string) *Property {
	for i := len(properties) - 1; i >= 0; i-- {
		if properties[i].Key == key {
			return &properties[i]
		}
	}
	return nil
}
