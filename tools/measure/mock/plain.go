package mock

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	modernRevision = "2026-07-28"
	typeJSON       = "application/json"
	typeEvents     = "text/event-stream"
	sessionHeader  = "Mcp-Session-Id"
	versionHeader  = "Mcp-Protocol-Version"
)

type object = map[string]any

// steps names the step of each method.
var steps = map[string]string{
	"server/discover": "discover", "initialize": "initialize", "notifications/initialized": "initialized",
	"ping": "ping", "tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources",
	"resources/templates/list": "templates",
}

// request is what a client sent, in any of the ways.
type request struct {
	step   string
	header http.Header
	rpc    gjson.Result
	// path is what follows the server's own address.
	path string
}

func (r request) method() string { return r.rpc.Get("method").Str }

func (r request) isModern() bool { return strings.HasPrefix(r.step, "modern-") }

// expectsResponse tells a request from a notification and from a response.
func (r request) expectsResponse() bool { return r.method() != "" && r.rpc.Get("id").Exists() }

func (s *server) read(header http.Header, body []byte) request {
	r := request{header: header, rpc: gjson.ParseBytes(body)}
	r.step = steps[r.method()]
	asked := r.rpc.Get(`params._meta.io\.modelcontextprotocol/protocolVersion`).Str
	if s.Modern != "" && asked == modernRevision {
		r.step = "modern-" + r.step
	}
	return r
}

// plain returns the status and the message that a sound server answers with.
func (s *server) plain(r request) (int, object) {
	switch {
	case !r.expectsResponse():
		return http.StatusAccepted, nil
	case s.Modern == "only" && !r.isModern():
		refusal := failure(r, -32022)
		set(refusal, "/error/data", object{"supported": []string{modernRevision}, "requested": "2025-11-25"})
		return http.StatusBadRequest, refusal
	}
	result := s.result(r)
	if result == nil {
		return http.StatusOK, failure(r, -32601)
	}
	if r.isModern() {
		result["resultType"], result["ttlMs"], result["cacheScope"] = "complete", 0, "public"
	}
	return http.StatusOK, object{"jsonrpc": "2.0", "id": idOf(r), "result": result}
}

func (s *server) result(r request) object {
	info := object{"name": "mock", "version": "1.0.0"}
	switch r.step {
	case "modern-discover":
		return object{
			"supportedVersions": []string{modernRevision}, "capabilities": s.capabilities(),
			"_meta": object{"io.modelcontextprotocol/serverInfo": info},
		}
	case "initialize":
		return object{"protocolVersion": s.agree(r), "capabilities": s.capabilities(), "serverInfo": info}
	}
	switch strings.TrimPrefix(r.step, "modern-") {
	case "ping":
		return object{}
	case "tools":
		schema := object{"type": "object", "properties": object{"word": object{"type": "string"}}}
		return object{"tools": []any{object{"name": "look_up", "description": s.marker, "inputSchema": schema}}}
	case "prompts":
		prompt := object{"name": "greet", "description": "Greets.", "arguments": []any{object{"name": "whom"}}}
		return object{"prompts": []any{prompt}}
	case "resources":
		return object{"resources": []any{object{"uri": "file:///words.txt", "name": "words"}}}
	case "templates":
		return object{"resourceTemplates": []any{object{"uriTemplate": "file:///{word}", "name": "word"}}}
	}
	return nil
}

// agree returns the offered revision if the server knows it, and else its newest.
func (s *server) agree(r request) string {
	known := s.Revisions
	if known == nil {
		known = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}
	}
	if offer := r.rpc.Get("params.protocolVersion").Str; slices.Contains(known, offer) {
		return offer
	}
	return known[len(known)-1]
}

// capabilities declares the tools, and each other list that the case is about.
func (s *server) capabilities() object {
	declared := object{"tools": object{}}
	if s.bendsAt("prompts") {
		declared["prompts"] = object{}
	}
	if s.bendsAt("resources") || s.bendsAt("templates") {
		declared["resources"] = object{}
	}
	return declared
}

func idOf(r request) any {
	if id := r.rpc.Get("id"); id.Exists() {
		return json.RawMessage(id.Raw)
	}
	return nil
}

func failure(r request, code int) object {
	message := "No."
	if code == -32601 {
		message = "Method not found" // some clients look for these words
	}
	return object{"jsonrpc": "2.0", "id": idOf(r), "error": object{"code": code, "message": message}}
}
