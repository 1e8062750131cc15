package board

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	engine "github.com/dryfit/dryfit/internal/board"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTheReportIsTheCommandsJSON(t *testing.T) {
	if diff := cmp.Diff(testenv.JSONKeys[engine.Report](), testenv.JSONKeys[Report]()); diff != "" {
		t.Error(diff)
	}
	server, err := sample.Serve(func(origin string) http.Handler {
		b := sample.NewBoard(origin)
		b.Item(1)["id"] = 7
		return b
	})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	report, err := engine.Run(t.Context(), new(result.Run), server.Origin, engine.Options{ExtraCAs: server.Roots})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := json.Marshal(report)
	got, _ := json.Marshal(reportOf(report))
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Error(diff)
	}
}

// The board check cannot run a program, reach stored state, or ask the operating
// system for a variable or a file, because none of our code under it imports the
// means to. Nor does it link the login walk, or the package that sends a credential.
func TestImportGraph(t *testing.T) {
	const module = "github.com/dryfit/dryfit/"
	const sealed = "internal/safehttp/internal/sealed"
	listing, err := testenv.Go(t, ".", "list", "-deps", "-f", `{{.ImportPath}} {{.Standard}} {{join .Imports " "}}`, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	var ours []string
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg, standard, imports := fields[0], fields[1] == "true", fields[2:]
		forbidden := []string{"os/exec", "os/user"}
		if !standard {
			forbidden = append(forbidden, "os", "syscall", "io/ioutil", "path/filepath", "net", "net/http")
		}
		name, isOurs := strings.CutPrefix(pkg, module)
		if isOurs {
			ours = append(ours, name)
		}
		// The client alone opens connections. The others name HTTP's constants.
		allowed := map[string][]string{
			"internal/safehttp": {"net", "net/http", "syscall"}, sealed: {"net/http"}, "internal/mcp/wire": {"net/http"}, "internal/board": {"net/http"},
		}[name]
		if slices.Contains(imports, module+sealed) && name != "internal/safehttp" {
			t.Errorf("%s can give a client a credential", pkg)
		}
		for _, imported := range imports {
			if slices.Contains(forbidden, imported) && !slices.Contains(allowed, imported) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
	for _, barred := range []string{"internal/mcp/probe", "internal/safehttp/secret"} {
		if slices.Contains(ours, barred) {
			t.Errorf("the board check links %s", barred)
		}
	}
	slices.Sort(ours)
	if diff := cmp.Diff([]string{"board", "check", "internal/board", "internal/jsondoc", "internal/mcp", "internal/mcp/sealed", "internal/mcp/wire", "internal/result", "internal/safehttp", sealed}, ours); diff != "" {
		t.Error(diff)
	}
}
