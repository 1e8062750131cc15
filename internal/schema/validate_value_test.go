package schema

import (
	"fmt"
	"strings"
	"testing"
)

func validateText(t *testing.T, schema, value string, reading Reading) (*Breach, bool) {
	t.Helper()
	parsed, err := Parse(parseValue(t, schema), Draft2020)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Validate(parseValue(t, value), reading)
}

func TestValidateAgreesWithTheReference(t *testing.T) {
	eachCase(func(g generator, _ bool) {
		if g.IntN(4) > 0 { // the reference is slow to compile
			return
		}
		schema := textOf(g.document())
		accepts := reference(t, schema)
		for range 10 {
			value := textOf(g.value(2))
			breach, isSure := validateText(t, schema, value, Reading{})
			if isSure && (breach == nil) != accepts(parseValue(t, value).Decode()) {
				t.Fatalf("%s under %s: %+v", value, schema, breach)
			}
		}
	})
}

func TestABreachNamesItsPlaceAndNoData(t *testing.T) {
	const row = `{"required":["id"],"properties":{"id":{"anyOf":[{"properties":{"n":{"minimum":1}}, "type":"object"},{"type":"null"}]}}}`
	schema := `{"additionalProperties":{"items":{"$ref":"#/$defs/row"}},"$defs":{"row":` + row + `}}`
	for value, want := range map[string]string{
		`{"private":[{"id":null},{}]}`:  "&{/*/1/id required missing}",
		`{"private":[{"id":{"n":0}}]}`:  "&{/*/0/id/n minimum a number}",
		`{"private":[{"id":"secret"}]}`: "&{/*/0/id type a string}",
	} {
		if breach, _ := validateText(t, schema, value, Reading{}); fmt.Sprint(breach) != want {
			t.Errorf("%s: got %v, want %s", value, breach, want)
		}
	}
}

func TestTooManyPartsAreNotJudged(t *testing.T) {
	if breach, isSure := validateText(t, `{"items":{"type":"string"}}`, "["+strings.Repeat("1,", MaxParts)+"1]", Reading{}); breach != nil || isSure {
		t.Error(breach, isSure)
	}
}

func TestFormatsAsAjvReadsThem(t *testing.T) {
	for format, c := range map[string]struct{ good, bad []string }{
		"date":      {[]string{"2024-02-29"}, []string{"2026-02-29", "26-1-2"}},
		"date-time": {[]string{"2026-01-02t03:04:05z", "2026-01-02 03:04:05.6+0100"}, []string{"2026-01-02T03:04:05", "2026-01-02T24:00:00Z"}},
		"duration":  {[]string{"P1DT2H", "P2W"}, []string{"P", "P1DT", "PT1.5S"}},
		"email":     {[]string{"a.b+c@tides.example"}, []string{"a@localhost", "a..b@tides.example"}},
		"uri":       {[]string{"https://[::1]:80/a?b=%20#c", "urn:a:b"}, []string{"/a", "https://tides.example/a b", "https://tides.example/é"}},
		"ipv4":      {[]string{"10.0.0.1"}, []string{"::1", "10.0.0.01"}},
		"ipv6":      {[]string{"::ffff:10.0.0.1"}, []string{"10.0.0.1", "fe80::1%eth0"}},
	} {
		for want, texts := range map[verdict][]string{valid: c.good, invalid: c.bad} {
			for _, text := range texts {
				if got := hasFormat(text, format); got != want {
					t.Errorf("%q as %s: %v", text, format, got)
				}
			}
		}
	}
}
