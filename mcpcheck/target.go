package mcpcheck

import (
	"net/http"

	"github.com/dryfit/dryfit/internal/mcp/engine"
)

// Target is one server to check, or a saved list of its tools. Make one with
// [URL], [Command], [Handler], [Tools], [ReadTools], [ReadTargets] or [ReadConfig].
type Target struct{ spec engine.Target }

// Trust says what a target may be, beyond an HTTPS or loopback URL.
type Trust struct {
	// AllowHTTP permits plain http: for any host, such as a Compose service.
	AllowHTTP bool
	// RunCommands lets [ReadConfig] return stdio servers to be started. Without
	// it they are listed as skipped.
	RunCommands bool
}

// URL returns the target at an address, on either HTTP transport. A missing
// scheme means https. The query is sent as it is, and is never shown.
func URL(address string, trust Trust) (Target, error) {
	spec, err := engine.URL(address, engine.Trust(trust))
	return Target{spec}, err
}

// Command returns the target that a program serves on stdio. The program runs
// with this process's environment and permissions. Many clients pass on fewer
// variables: [ReadConfig] starts a server as its client does.
func Command(program string, args ...string) Target {
	return Target{engine.Command(program, args...)}
}

// Handler returns the target that an HTTP handler serves at a path, such as "/mcp".
// While it is checked, the handler listens on a loopback port.
func Handler(handler http.Handler, path string) Target {
	return Target{engine.Handler(handler, path)}
}

// Tools returns the target for a tool list in memory: any value whose JSON is the
// array of tools or a tools/list result. A []byte or a string is taken to be that JSON.
// It is judged as revision 2025-11-25.
func Tools(list any) Target { return Target{engine.Tools(list)} }

// ReadTools returns the target for a file with a saved tools/list result: the
// array, the result or the whole response. It is judged as revision 2025-11-25.
func ReadTools(path string) (Target, error) {
	spec, err := engine.ReadTools(path)
	return Target{spec}, err
}

// ReadTargets returns the targets in a file of one URL a line, or in a CSV or TSV
// file with a url column. An error names the lines that hold no usable URL.
func ReadTargets(path string, trust Trust) ([]Target, error) {
	return targetsOf(engine.ReadTargets(path, engine.Trust(trust)))
}

// ReadConfig returns the servers in a client's configuration, which may be JSON,
// TOML or YAML. The file's name and folder tell which client it is for, and each
// server is started as that client would start it. Headers are never sent.
//
// A fault in one entry is no error: it becomes a finding of that target.
func ReadConfig(path string, trust Trust) ([]Target, error) {
	return targetsOf(engine.ReadConfig(path, engine.Trust(trust)))
}

func targetsOf(specs []engine.Target, err error) ([]Target, error) {
	var targets []Target
	for _, spec := range specs {
		targets = append(targets, Target{spec})
	}
	return targets, err
}
