package sealed_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/mcp/sealed"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestACallOpensOnce(t *testing.T) {
	call := sealed.Seal(sealed.Request{Tool: "search"})
	duplicate := call
	if first := call.Open(); first == nil || first.Tool != "search" {
		t.Errorf("the first opening gave %v", first)
	}
	if duplicate.Open() != nil || (sealed.Call{}).Open() != nil {
		t.Error("a copy of an opened call, or the zero call, gave a request")
	}
}

func TestOnlyPackageCallCanCallATool(t *testing.T) {
	const module = "github.com/dryfit/dryfit/"
	const format = `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`
	listing, err := testenv.Go(t, testenv.Root(t), "list", "-f", format, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var sealers, callers []string
	for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
		name, rest, _ := strings.Cut(line, ";")
		imports, reached, _ := strings.Cut(rest, ";")
		if slices.Contains(strings.Fields(imports), "internal/mcp/sealed") {
			sealers = append(sealers, name)
		}
		isProduct := !strings.HasPrefix(name, "tools/") && !strings.HasPrefix(name, "examples/")
		if isProduct && slices.Contains(strings.Fields(reached), "internal/mcp/call") {
			callers = append(callers, name)
		}
	}
	if want := []string{"internal/mcp/call", "internal/mcp/wire"}; !slices.Equal(sealers, want) {
		t.Errorf("%v import the seal, and only %v may", sealers, want)
	}
	// The list leaves out board, mcpcheck, the engine, doctor and dryfit-mcp.
	if want := []string{"cmd/dryfit", "internal/cli", "internal/demo", "mcpcall"}; !slices.Equal(callers, want) {
		t.Errorf("%v reach package call, and only %v may", callers, want)
	}
}
