package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same generated cases in every run, unless
// -rapid.seed names another seed.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("20261225"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
