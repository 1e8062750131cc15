package testenv

import "reflect"

// JSONKeys returns the tag of each field that the JSON of a T can have, with the
// names of the fields that lead to it. It lets a test hold a facade's type to its engine's.
func JSONKeys[T any]() []string { return jsonKeys(reflect.TypeFor[T](), "") }

func jsonKeys(t reflect.Type, path string) []string {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		return jsonKeys(t.Elem(), path)
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var keys []string
	for field := range t.Fields() {
		if tag := field.Tag.Get("json"); field.IsExported() && tag != "-" {
			keys = append(keys, path+field.Name+" "+tag)
			keys = append(keys, jsonKeys(field.Type, path+field.Name+".")...)
		}
	}
	return keys
}
