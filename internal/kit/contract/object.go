package contract

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// maxStrings is the limit on the elements of a list of arguments. It leaves room for
// the kit's longest prompt split into characters, which is a fault with its own code.
const maxStrings = 32768

// Object reads the members of a JSON object. It keeps the first fault, so that a
// caller reads every member and then asks [Object.Err] once. A member that is
// null counts as absent.
type Object struct {
	value jsondoc.Value
	path  string
	fault *error
}

// ReadObject starts on a value that must be an object. path prefixes every fault.
func ReadObject(value jsondoc.Value, path string) Object {
	return Object{value, path, new(error)}.mustBeObject()
}

func (o Object) mustBeObject() Object {
	if o.value.Kind() != jsondoc.Object {
		o.Fail("", "is %s, and must be an object", o.value.Kind())
	}
	return o
}

// Err returns the first fault, as an [*adapter.Error].
func (o Object) Err() error { return *o.fault }

// Fail records a fault in a member, or with an empty key in the object itself.
func (o Object) Fail(key, format string, args ...any) {
	if *o.fault == nil {
		*o.fault = invalid(o.at(key), format, args...)
	}
}

func (o Object) at(key string) string {
	if o.path == "" || key == "" {
		return o.path + key
	}
	return o.path + "." + key
}

// Has reports whether a member is present.
func (o Object) Has(key string) bool {
	kind := o.value.Get(key).Kind()
	return kind != jsondoc.Missing && kind != jsondoc.Null
}

// Require records a fault for the first of the members that is absent.
func (o Object) Require(keys ...string) {
	for _, key := range keys {
		if !o.Has(key) {
			o.Fail(key, "is %s, and is required", o.value.Get(key).Kind())
		}
	}
}

// UnknownKey is the cause of the fault that [Object.Only] records for a key.
type UnknownKey string

func (k UnknownKey) Error() string { return fmt.Sprintf("the unknown key %q", string(k)) }

// Only records a fault for a member that is not one of keys, or is there twice.
func (o Object) Only(keys ...string) {
	for key := range o.value.Members() {
		if !slices.Contains(keys, key) {
			o.Fail("", "has %w; the keys are %s", UnknownKey(key), strings.Join(keys, ", "))
			return
		}
	}
	o.Unique()
}

// Unique records a fault for a key that is there twice.
func (o Object) Unique() {
	seen := map[string]bool{}
	for key := range o.value.Members() {
		if seen[key] {
			o.Fail(key, "is there twice")
			return
		}
		seen[key] = true
	}
}

func (o Object) member(key string, want jsondoc.Kind, wording string) jsondoc.Value {
	value := o.value.Get(key)
	if value.Kind() == want {
		return value
	}
	if o.Has(key) {
		o.Fail(key, "is %s, and must be %s", value.Kind(), wording)
	}
	return jsondoc.Value{}
}

// Object returns a member that must be an object.
func (o Object) Object(key string) Object { return o.Part(o.value.Get(key), key) }

// Part returns a value inside the object, at a path from it, that must be an object.
func (o Object) Part(value jsondoc.Value, path string) Object {
	return Object{value, o.at(path), o.fault}.mustBeObject()
}

// Bool returns a boolean member.
func (o Object) Bool(key string) bool { return o.member(key, jsondoc.Bool, "true or false").IsTrue() }

// String returns a string member.
func (o Object) String(key string) string {
	return strings.Clone(o.member(key, jsondoc.String, "a string").Str())
}

// Positive returns a member that is a positive integer, or 0 if it is absent.
func (o Object) Positive(key string) int {
	value := o.member(key, jsondoc.Number, "a positive integer")
	n, whole := value.Int()
	if value.Exists() && (!whole || n <= 0) {
		o.Fail(key, "is %v, and must be a positive integer", value.Float())
	}
	return int(min(n, math.MaxInt))
}

// Strings returns a member that is an array of strings, or nil if it is absent.
func (o Object) Strings(key string) []string {
	value := o.member(key, jsondoc.Array, "an array with one string for each argument")
	if !value.Exists() {
		return nil
	}
	list := []string{}
	for i, item := range value.Items() {
		switch {
		case i == maxStrings:
			o.Fail(key, "has more elements than the limit of %d", maxStrings)
			return nil
		case item.Kind() != jsondoc.String:
			o.Fail(fmt.Sprintf("%s[%d]", key, i), "is %s, and must be a string", item.Kind())
			return nil
		}
		list = append(list, strings.Clone(item.Str()))
	}
	return list
}
