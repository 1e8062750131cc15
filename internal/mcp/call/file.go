package call

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	fileVersion = 1
	maxFileSize = 16 << 20
)

// key is a key of an object in a calls file.
type key struct {
	name     string
	kind     jsondoc.Kind
	required bool
}

var (
	fileKeys = []key{
		{"version", jsondoc.Number, true}, {"calls", jsondoc.Array, true},
		{"$schema", jsondoc.String, false},
	}
	callKeys = []key{
		{"tool", jsondoc.String, true}, {"args", jsondoc.Object, false},
		{"allowWrites", jsondoc.Bool, false}, {"expectError", jsondoc.Bool, false},
	}
)

// ReadFile returns the calls in a file of JSON with comments. An error quotes no argument.
func ReadFile(path string) ([]Call, error) {
	document, err := sys.ReadJSON(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	calls, err := callsIn(document)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return calls, nil
}

func callsIn(document jsondoc.Value) ([]Call, error) {
	version, _ := document.Get("version").Int()
	if version > fileVersion {
		return nil, fmt.Errorf("its version is %d, and this dryfit reads version %d; upgrade dryfit",
			version, fileVersion)
	}
	if document.Kind() != jsondoc.Object {
		return nil, fmt.Errorf(`it is %s, and must be an object such as {"version": 1, "calls": []}`,
			document.Kind())
	}
	if err := checkKeys(document, fileKeys); err != nil {
		return nil, err
	}
	if version != fileVersion {
		return nil, fmt.Errorf("its version must be %d", fileVersion)
	}
	if err := checkCount(document.Get("calls").Len()); err != nil {
		return nil, err
	}
	var calls []Call
	for i, entry := range document.Get("calls").Items() {
		if err := checkKeys(entry, callKeys); err != nil {
			return nil, fmt.Errorf("call %d: %w", i+1, err)
		}
		calls = append(calls, Call{
			Tool:        entry.Get("tool").Str(),
			Args:        []byte(cmp.Or(entry.Get("args").Raw(), "{}")),
			AllowWrites: entry.Get("allowWrites").IsTrue(),
			ExpectError: entry.Get("expectError").IsTrue(),
		})
	}
	return calls, nil
}

func checkCount(count int) error {
	switch {
	case count == 0:
		return errors.New("there is no call to make")
	case count > MaxCalls:
		return fmt.Errorf("there are %d calls, over the limit of 1,000", count)
	}
	return nil
}

func checkKeys(object jsondoc.Value, keys []key) error {
	if object.Kind() != jsondoc.Object {
		return fmt.Errorf("it is %s, and must be an object", object.Kind())
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	isGiven := make([]bool, len(keys))
	for name, value := range object.Members() {
		i := slices.Index(names, name)
		switch {
		case i < 0:
			return fmt.Errorf("the key %q is unknown; the keys there are %s",
				check.Name(name), strings.Join(names, ", "))
		case isGiven[i]:
			return fmt.Errorf("the key %q is given twice", name)
		case value.Kind() != keys[i].kind:
			return fmt.Errorf("%s is %s, and must be %s", name, value.Kind(), keys[i].kind)
		}
		isGiven[i] = true
	}
	for i, k := range keys {
		if k.required && !isGiven[i] {
			return fmt.Errorf("the key %q is missing", k.name)
		}
	}
	return nil
}
