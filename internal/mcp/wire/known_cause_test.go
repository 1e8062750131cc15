package wire

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

func TestAnErrorOfZodNamesItsCause(t *testing.T) {
	for said, want := range map[string]string{
		"Date cannot be represented in JSON Schema":   "in place of `z.date()`",
		"CANARY cannot be represented in JSON Schema": "an array or a record",
		"CANARY": "(internal error)",
	} {
		rpcError, _ := jsondoc.Parse([]byte(`{"code":-32603,"message":"` + said + `"}`))
		got := errorFault(rpcError, 0).Finding.Message.String()
		if !strings.HasSuffix(got, want) || strings.Contains(got, "CANARY") {
			t.Errorf("%q gives %q", said, got)
		}
	}
}
