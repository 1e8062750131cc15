package result

import (
	"reflect"

	"github.com/dryfit/dryfit/check"
)

// Secrets knows what a target was given and no output may repeat.
type Secrets interface {
	IsEmpty() bool
	HideText(check.Text) check.Text
}

// hideSecrets is the one place where secrets leave a result. The server has been judged by
// what it really sent, as its clients will judge it, so hiding changes no verdict.
func (t *Target) hideSecrets() {
	if t.Secrets == nil || t.Secrets.IsEmpty() {
		return
	}
	name, key, project := t.Name, t.Key, t.Project // these are the user's, and waivers go by them
	hideIn(reflect.ValueOf(t).Elem(), t.Secrets)
	t.Name, t.Key, t.Project = name, key, project
	t.Server.Revision = t.Secrets.HideText(check.Name(t.Server.Revision)).String()
}

// hideIn visits every exported field, so that a new one cannot be forgotten.
func hideIn(value reflect.Value, secrets Secrets) {
	switch {
	case !value.CanSet():
	case value.Type() == reflect.TypeFor[check.Text]():
		text := value.Addr().Interface().(*check.Text)
		*text = secrets.HideText(*text)
	case value.Kind() == reflect.Pointer:
		hideIn(value.Elem(), secrets)
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			hideIn(value.Index(i), secrets)
		}
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			hideIn(field, secrets)
		}
	}
}
