package main

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// TestNetworkScripts runs `check board` and `check mcp` against $SOUND, $ODD and
// $BROKEN. $TRAP is a server that must never be contacted.
func TestNetworkScripts(t *testing.T) {
	files := map[string][]byte{}
	origins := map[string]string{}
	for name, change := range map[string]func(*sample.Board){
		"SOUND": func(*sample.Board) {},
		"ODD":   func(b *sample.Board) { b.AddTools(sample.Tool("post_message", testenv.Secret, sample.Object{})) },
		"BROKEN": func(b *sample.Board) {
			b.Item(2)["date_published"], b.ToolList["tools"] = testenv.Secret, b.ToolList["tools"].([]any)[1:]
		},
		"TRAP": nil,
	} {
		server := serveHTTPS(t, func(origin string) http.Handler {
			b := sample.NewBoard(origin)
			if change != nil {
				change(b)
			}
			return b
		})
		files["ca.pem"] = append(files["ca.pem"], server.CertPEM...)
		files[strings.ToLower(name)+".pem"], origins[name] = server.CertPEM, server.Origin
		t.Cleanup(func() {
			if change == nil && server.Connections() > 0 {
				t.Error("$TRAP was contacted")
			}
		})
	}
	runScripts(t, "network", func(env *testscript.Env) error {
		for name, origin := range origins {
			env.Setenv(name, origin)
		}
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(env.WorkDir, name), content, 0o600); err != nil {
				return err
			}
		}
		return nil
	})
}

func serveHTTPS(tb testing.TB, build func(origin string) http.Handler) *sample.Server {
	tb.Helper()
	server, err := sample.Serve(build)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.Close)
	return server
}

func TestCtrlCLeavesNoFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	for command, printed := range map[string]string{"check board --base-url": "", "check mcp": "Interrupted"} {
		asked := make(chan struct{})
		announce := sync.OnceFunc(func() { close(asked) })
		server := serveHTTPS(t, func(string) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				announce()
				testenv.Stall(w, r)
			})
		})
		caFile, dir := filepath.Join(t.TempDir(), "ca.pem"), t.TempDir()
		var stdout, stderr bytes.Buffer
		// testscript.Main has put this test binary on PATH as dryfit.
		cmd := exec.Command("dryfit", append(strings.Fields(command), server.Origin, "--ca-file", caFile, "--timeout=10m", "--report=r.json", "--badge=b.svg")...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
		if err := errors.Join(os.WriteFile(caFile, server.CertPEM, 0o600), cmd.Start()); err != nil {
			t.Fatal(err)
		}
		<-asked
		_ = errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Process.Signal(os.Interrupt), cmd.Wait())
		left, _ := os.ReadDir(dir)
		if code := cmd.ProcessState.ExitCode(); code != 1 || len(left) > 0 || !strings.Contains(stderr.String(), "interrupted") || !strings.Contains(stdout.String(), printed) {
			t.Errorf("%s: exit %d, files %v, output %q %q", command, code, left, &stdout, &stderr)
		}
	}
}
