package mcpcheck

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
)

// inMemory is a target that lives in this process. [Run] turns it into one of the
// other kinds, until stop is called.
type inMemory struct {
	start func() (target Target, stop func(), err error)
}

// Handler returns the target that an HTTP handler serves at a path, such as "/mcp".
// While it is checked, the handler listens on a loopback port.
func Handler(handler http.Handler, path string) Target {
	path = "/" + strings.TrimPrefix(path, "/")
	pathOnly, _, _ := strings.Cut(path, "?")
	start := func() (Target, func(), error) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return Target{}, nil, err
		}
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }() // it ends with Close
		origin := url.URL{Scheme: "http", Host: listener.Addr().String()}
		target, err := URL(origin.String()+path, Trust{})
		return target, func() { _ = server.Close() }, err
	}
	return Target{shown: check.Textf("handler:%s", pathOnly), inMemory: &inMemory{start}}
}

// Tools returns the target for a tool list in memory: any value whose JSON is the
// array of tools or a tools/list result. A []byte or a string is taken to be that JSON.
// It is judged as revision 2025-11-25.
func Tools(list any) Target {
	start := func() (Target, func(), error) {
		text, err := jsonOf(list)
		if err != nil {
			return Target{}, nil, err
		}
		saved, err := config.ParseTools(text)
		return Target{saved: &saved}, nil, err
	}
	return Target{shown: check.Textf("memory:tools"), inMemory: &inMemory{start}}
}

func jsonOf(value any) ([]byte, error) {
	switch text := value.(type) {
	case []byte:
		return text, nil
	case string:
		return []byte(text), nil
	}
	return json.Marshal(value)
}

// startInMemory returns the targets with those in memory started. The caller must
// call stop, also after an error.
func startInMemory(given []Target) (started []Target, stop func(), err error) {
	var stops []func()
	stop = func() {
		for _, stopOne := range stops {
			stopOne()
		}
	}
	if !slices.ContainsFunc(given, func(target Target) bool { return target.inMemory != nil }) {
		return given, stop, nil
	}
	started = slices.Clone(given)
	for i, target := range given {
		if target.inMemory == nil {
			continue
		}
		running, stopOne, err := target.inMemory.start()
		if stopOne != nil {
			stops = append(stops, stopOne)
		}
		if err != nil {
			return nil, stop, fmt.Errorf("cannot check %s: %w", target.shown, err)
		}
		running.shown = target.shown
		started[i] = running
	}
	return started, stop, nil
}

// T is the part of testing.TB that [Test] uses. It keeps package testing out of
// the programs that link this one.
type T interface {
	Helper()
	Context() context.Context
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Test checks one target in a test, which fails unless the target is compatible.
// Notes are logged. It returns the target's result, or the zero Result after an error.
//
//	mcpcheck.Test(t, mcpcheck.Handler(mux, "/mcp"), mcpcheck.Options{Clients: []string{"codex-cli"}})
func Test(t T, target Target, opts Options) Result {
	t.Helper()
	report, err := Run(t.Context(), []Target{target}, opts)
	if err != nil {
		t.Errorf("mcpcheck: %v", err)
		return Result{}
	}
	checked := report.Targets[0]
	for _, finding := range checked.Findings {
		if finding.Level == check.Note {
			t.Logf("note: %s [%s]", finding, finding.Rule)
		} else {
			t.Errorf("%s: %s [%s]\nfix: %s", finding.Level, finding, finding.Rule, finding.Fix)
		}
	}
	if checked.Outcome == check.Skipped {
		t.Errorf("mcpcheck: %s was skipped", checked.Target)
	}
	return checked
}
