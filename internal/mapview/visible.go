package mapview

import (
	"reflect"

	"gdnetlint/internal/report"
)

// visible returns a copy in which every string has its control and direction characters spelled out, so that no template can forget to.
func visible[T any](value T) T {
	spellOut(reflect.ValueOf(&value).Elem())
	return value
}

// spellOut copies what v shares with the original before it changes it.
func spellOut(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.String:
		v.SetString(report.Visible(v.String()))
	case kind == reflect.Pointer:
		v.Set(spelledOut(v.Elem()).Addr())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			spellOut(v.Field(i))
		}
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			spellOut(v.Index(i))
		}
	case kind == reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			copied.SetMapIndex(spelledOut(key), spelledOut(element))
		}
		v.Set(copied)
	}
}

func spelledOut(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	spellOut(copied)
	return copied
}
