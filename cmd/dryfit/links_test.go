package main

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

// The MCP SDK reads the environment as it starts, which dryfit promises not to do.
// The JSON Schema library compiles its metaschemas, which takes longer than all else.
func TestTheBinaryLinksNoSDKNoValidatorAndNoTestCode(t *testing.T) {
	listing, err := testenv.Go(t, testenv.Root(t), "list", "-deps", "./cmd/dryfit").Output()
	if err != nil || !strings.Contains(string(listing), "/internal/cli\n") {
		t.Fatalf("go list gave %v and %s", err, listing)
	}
	for pkg := range strings.FieldsSeq(string(listing)) {
		if pkg == "testing" || strings.Contains(pkg, "modelcontextprotocol") || strings.Contains(pkg, "jsonschema") {
			t.Errorf("it links %s", pkg)
		}
	}
}
