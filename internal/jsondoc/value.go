package jsondoc

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the type of a value, worded to follow "is" in a message.
type Kind string

// The kinds of value.
const (
	Missing Kind = "missing"
	Null    Kind = "null"
	Bool    Kind = "a boolean"
	Number  Kind = "a number"
	String  Kind = "a string"
	Array   Kind = "an array"
	Object  Kind = "an object"
)

// Value is a part of a parsed document. The zero Value is [Missing], and so is
// any member of a value that is not an object.
type Value struct{ result gjson.Result }

// Kind returns the type of the value.
func (v Value) Kind() Kind {
	switch {
	case !v.result.Exists():
		return Missing
	case v.result.Type == gjson.Null:
		return Null
	case v.result.IsBool():
		return Bool
	case v.result.Type == gjson.Number:
		return Number
	case v.result.Type == gjson.String:
		return String
	case v.result.IsArray():
		return Array
	}
	return Object
}

// Exists reports whether the value is there at all. A null is.
func (v Value) Exists() bool { return v.result.Exists() }

// Get follows keys through nested objects. Each step scans its object, so range
// over [Value.Members] to visit many keys.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		for name, member := range v.Members() {
			if name == key {
				found = member
			}
		}
		v = found
	}
	return v
}

// Members yields the members of an object in document order, duplicates too.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.result.IsObject() {
			v.result.ForEach(func(key, member gjson.Result) bool { return yield(key.Str, Value{member}) })
		}
	}
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.result.IsArray() {
			v.result.ForEach(func(index, item gjson.Result) bool { return yield(int(index.Num), Value{item}) })
		}
	}
}

// Len returns the number of elements of an array, and otherwise 0.
func (v Value) Len() int {
	n := 0
	for range v.Items() {
		n++
	}
	return n
}

// Lists reports whether the value is an array that holds the string.
func (v Value) Lists(text string) bool {
	for _, item := range v.Items() {
		if item.Kind() == String && item.Str() == text {
			return true
		}
	}
	return false
}

// HasMembers reports whether the value is an object that is not empty.
func (v Value) HasMembers() bool {
	for range v.Members() {
		return true
	}
	return false
}

// Str returns the content of a string, and otherwise "".
func (v Value) Str() string { return v.result.Str }

// Float returns the value of a number, and otherwise 0.
func (v Value) Float() float64 { return v.result.Num }

// Int returns the value of a whole number that a float64 holds exactly.
func (v Value) Int() (n int64, ok bool) {
	const exact = 1 << 53
	f := v.result.Num
	if v.result.Type != gjson.Number || f > exact || f < -exact || f != float64(int64(f)) {
		return 0, false
	}
	return int64(f), true
}

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool { return v.result.Type == gjson.True }

// Raw returns the value's JSON text. It shares memory with the whole document,
// as does [Value.Str]: clone what is kept for long.
func (v Value) Raw() string { return v.result.Raw }

// Offset returns where the value starts in the text that was parsed, in bytes
// and not counting a byte order mark.
func (v Value) Offset() int { return v.result.Index }

// Clone returns the value without its hold on the rest of the document.
func (v Value) Clone() Value { return Value{gjson.Parse(strings.Clone(v.result.Raw))} }

// Depth returns how deeply arrays and objects nest in the value.
func (v Value) Depth() int { return depth(v.result.Raw) }

// Decode builds the tree of the value, with numbers as [json.Number]. A tree
// can take a hundred times the memory of its text, so bound [Value.Raw] first.
func (v Value) Decode() any {
	decoder := json.NewDecoder(strings.NewReader(v.result.Raw))
	decoder.UseNumber()
	var tree any
	if decoder.Decode(&tree) != nil {
		return nil // only a missing value fails: Parse has checked the text
	}
	return tree
}
