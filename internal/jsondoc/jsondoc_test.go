package jsondoc

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseRefusals(t *testing.T) {
	for input, want := range map[string]string{
		" \n":                               "it is empty",
		"\"\xff\"":                          "it is not UTF-8",
		"{}\n x":                            "the JSON is invalid at line 2, column 2",
		"{\n\"a\": [1,":                     "the JSON ends early, at line 2",
		`{"secret": nope}`:                  "the JSON is invalid at line 1, column 13",
		strings.Repeat("[", MaxDepth+1):     "it nests deeper than the limit of 512 levels",
		strings.Repeat(`{"a":`, MaxDepth+1): "it nests deeper than the limit of 512 levels",
	} {
		if _, err := Parse([]byte(input)); err == nil || err.Error() != want {
			t.Errorf("Parse(%.20q) gave %v, want %s", input, err, want)
		}
	}
}

func TestValue(t *testing.T) {
	doc, err := Parse([]byte("\ufeff" + `{"a": 1, "A": "[[\"", "a": {"b.c": [null, true, 2.0, 2.5, 1e300]}}`))
	if err != nil {
		t.Fatal(err)
	}
	var kinds []Kind
	var whole []bool
	for _, item := range doc.Get("a", "b.c").Items() {
		_, ok := item.Int()
		kinds, whole = append(kinds, item.Kind()), append(whole, ok)
	}
	got := []any{kinds, whole, doc.Get("A").Str(), doc.Get("A", "x").Kind(), doc.Get("A").Len(), doc.Depth()}
	want := []any{[]Kind{Null, Bool, Number, Number, Number}, []bool{false, false, true, false, false}, `[["`, Missing, 0, 3}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// tree rebuilds a value through the lazy accessors alone.
func tree(v Value) any {
	switch v.Kind() {
	case Object:
		members := map[string]any{}
		for key, member := range v.Members() {
			members[key] = tree(member)
		}
		return members
	case Array:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, tree(item))
		}
		return items
	case String:
		return v.Str()
	case Number:
		return json.Number(v.Raw())
	case Bool:
		return v.IsTrue()
	}
	return nil
}

// FuzzParse holds the lazy reader to what encoding/json reads.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":null},[]],"a\u0062":"\ud83d\ude80\n"}`, ` [ true , -1.5e3 , "" ] `, `{"a":1}x`, `{}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := Parse(data)
		if _, isSyntax := errors.AsType[*SyntaxError](err); isSyntax && json.Valid(data) {
			t.Fatalf("valid JSON was refused: %v", err)
		}
		if err != nil {
			return
		}
		if diff := cmp.Diff(value.Decode(), tree(value)); diff != "" {
			t.Fatal(diff)
		}
	})
}
