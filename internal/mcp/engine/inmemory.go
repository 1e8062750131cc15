package engine

import (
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

// inMemory is a target that lives in this process. [Check] turns it into one of the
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
