package adaptertest_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

// shape lists the name and the tag of each field that a value of a type can hold.
func shape(t reflect.Type) (fields []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return shape(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			fields = append(fields, field.Name+" "+string(field.Tag))
			fields = append(fields, shape(field.Type)...)
		}
	}
	return fields
}

func TestTheReportIsTheCommands(t *testing.T) {
	public, command := reflect.TypeFor[adaptertest.Report](), reflect.TypeFor[suite.Report]()
	if !slices.Equal(shape(public), shape(command)) {
		t.Errorf("the fields differ:\n%q\n%q", shape(public), shape(command))
	}
	for name, change := range map[string]func(*trial){
		"correct":   func(*trial) {},
		"a warning": faults["bare dash"].change,
		"no id":     func(c *trial) { c.definition.ID = "" },
	} {
		c := newTrial()
		change(c)
		got, _ := json.Marshal(c.run(t.Context()))
		want, _ := json.Marshal(suite.Run(t.Context(), c.definition, suite.Options{}))
		if string(got) != string(want) {
			t.Errorf("%s: the library gives\n%s\nand the command\n%s", name, got, want)
		}
	}
}
