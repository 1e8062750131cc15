package testenv

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// NPMFile returns the path of a file that `npm ci` installs under a folder of the
// repository, or calls [Missing].
func NPMFile(tb testing.TB, folder, file string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), folder, "node_modules", filepath.FromSlash(file))
	if _, err := os.Stat(path); err != nil {
		Missing(tb, "the npm package with "+file)
	}
	return path
}

// TypeScriptServer starts .ci/servers/http.mjs and returns its URL. stop ends it,
// and returns the words that it logged.
func TypeScriptServer(tb testing.TB, sdk, mode string) (url string, stop func() []string) {
	tb.Helper()
	NPMFile(tb, ".ci", "@modelcontextprotocol/server/package.json")
	return NodeServer(tb, "http.mjs", sdk, mode)
}

// NodeServer is [TypeScriptServer] for any script in .ci/servers.
func NodeServer(tb testing.TB, script string, args ...string) (url string, stop func() []string) {
	tb.Helper()
	cmd := exec.Command(Node(tb, "22"), append([]string{filepath.Join(Root(tb), ".ci", "servers", script)}, args...)...)
	cmd.Stderr = os.Stderr
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	output := bufio.NewReader(stdout)
	stop = sync.OnceValue(func() []string {
		_ = stdin.Close()
		log, _ := io.ReadAll(output)
		_ = cmd.Wait()
		return strings.Fields(string(log))
	})
	tb.Cleanup(func() { stop() })
	url, err := output.ReadString('\n')
	if err != nil {
		tb.Fatalf("%s %v did not start: %v", script, args, err)
	}
	return strings.TrimSpace(url), stop
}
