package tscn

import (
	"math"
	"strconv"
	"strings"
)

// Kind is the form in which a value is written.
type Kind uint8

// The kinds of value.
const (
	None   Kind = iota // the zero Value: nothing is there
	Null               // null or nil
	Bool               // true or false
	Number             // also inf, -inf, inf_neg and nan
	String             // "x", &"x" or ^"x"
	Array              // [1, 2] or Array[int]([1, 2])
	Dict               // {"a": 1} or Dictionary[String, int]({"a": 1})
	Call               // NodePath("a"), ExtResource("1"), Vector2(1, 2)
	Word               // a bare identifier
)

// Value is the right side of a key, or a part of it.
type Value struct {
	Span
	Kind Kind
	// Text is a decoded string, a number, bool or word as written, a call's
	// name, or the whole type of a typed collection, such as "Array[int]".
	Text string
	// Items are elements, arguments, or alternating keys and values. Object(...)
	// has its class first, then keys and values. Numeric packed arrays and math
	// types such as Vector2 have none.
	Items []Value
}

// Int returns a Number that is written as an integer.
func (v Value) Int() (int64, bool) {
	if v.Kind != Number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Float returns any Number.
func (v Value) Float() (float64, bool) {
	if v.Kind != Number {
		return 0, false
	}
	if v.Text == "inf_neg" {
		return math.Inf(-1), true
	}
	n, err := strconv.ParseFloat(v.Text, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// IsTrue reports whether the value is the Bool true.
func (v Value) IsTrue() bool { return v.Kind == Bool && v.Text == "true" }

// Arg returns the Text of a String or of a Call's first argument, and
// otherwise "". NodePath("a") gives "a", and ExtResource( 1 ) gives "1".
func (v Value) Arg() string {
	switch {
	case v.Kind == String:
		return v.Text
	case v.Kind == Call && len(v.Items) > 0:
		return v.Items[0].Text
	}
	return ""
}

// Strings returns the String items of an Array or a PackedStringArray.
func (v Value) Strings() []string {
	packed := v.Kind == Call && strings.HasSuffix(v.Text, "StringArray")
	if v.Kind != Array && !packed {
		return nil
	}
	var texts []string
	for _, item := range v.Items {
		if item.Kind == String {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Offsets maps each byte of a String's Text, and one past the end, to its offset
// in the source that it was parsed from. The bytes of an escape map to its
// backslash. The result is nil for other kinds.
func (v Value) Offsets(source string) []int {
	if v.Kind != String || v.Start < 0 || v.End > len(source) || v.End-v.Start < 2 {
		return nil
	}
	at, end := v.Start+1, v.End-1
	if source[v.Start] != '"' {
		at++
	}
	offsets := make([]int, 0, len(v.Text)+1)
	var decoded []byte
	for at < end {
		if source[at] != '\\' {
			offsets = append(offsets, at)
			at++
			continue
		}
		var width int
		if decoded, width = appendEscape(decoded[:0], source[at:end]); width == 0 {
			return nil
		}
		for range decoded {
			offsets = append(offsets, at)
		}
		at += width
	}
	return append(offsets, end)
}
