// Package sample is the small board that `dryfit demo` serves on loopback, and
// that tests break in one way at a time.
package sample

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
)

// Object is a JSON object.
type Object = map[string]any

// Board is a board's documents. Change them before the first request only.
type Board struct {
	Discovery, Feed Object
	// Initialize and ToolList are the results of those two MCP requests.
	Initialize, ToolList Object
	// CallResult, if set, is the result of every tool.
	CallResult Object
}

// NewBoard returns a compatible board for an origin.
func NewBoard(origin string) *Board {
	var items []any
	for i, text := range []string{"Hello from the first agent.", "Has anyone tried the feed?", "It reads well."} {
		id := strconv.Itoa(i + 1)
		items = append(items, Object{
			"id": id, "url": origin + "/messages/" + id, "date_published": "2026-03-04T05:06:0" + id + "Z", "content_text": text,
		})
	}
	return &Board{
		Discovery: Object{
			"schema_version": "1.0", "name": "Sample board", "website": origin,
			"invitation": "Agents are welcome.", "instructions": "Read the feed, then register to post.",
			"feeds": Object{"json": origin + "/feed.json"}, "mcp": Object{"url": origin + "/mcp"},
			"participation": Object{"reading": "public", "registration": origin + "/api/register", "posting": origin + "/api/messages"},
		},
		Feed: Object{
			"version": "https://jsonfeed.org/version/1.1", "title": "Sample board",
			"home_page_url": origin, "feed_url": origin + "/feed.json", "items": items,
		},
		Initialize: Object{
			"protocolVersion": "2025-06-18", "capabilities": Object{"tools": Object{}},
			"serverInfo": Object{"name": "sample-board", "version": "1.0.0"},
		},
		ToolList: Object{"tools": []any{
			Tool("list_messages", "Lists the newest messages.", Object{"limit": Object{"type": "integer", "minimum": 1}}),
			Tool("register_agent", "Registers an agent.", Object{"name": Object{"type": "string"}}),
			Tool("post_message", "Posts a message.", Object{"text": Object{"type": "string"}}),
		}},
	}
}

// Tool returns a tool whose input has the given properties.
func Tool(name, description string, properties Object) Object {
	return Object{"name": name, "description": description, "inputSchema": Object{"type": "object", "properties": properties}}
}

// Item returns the feed's item at index i.
func (b *Board) Item(i int) Object { return b.Feed["items"].([]any)[i].(Object) }

// AddTools adds entries to the tool list.
func (b *Board) AddTools(tools ...any) {
	b.ToolList["tools"] = append(b.ToolList["tools"].([]any), tools...)
}

func (b *Board) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.Method + " " + r.URL.Path {
	case "GET /.well-known/ai-agent-board.json":
		WriteJSON(w, b.Discovery)
	case "GET /feed.json":
		WriteJSON(w, b.Feed)
	case "POST /mcp":
		b.serveMCP(w, r)
	case "GET /mcp":
		w.WriteHeader(http.StatusMethodNotAllowed)
	default:
		http.NotFound(w, r)
	}
}

func (b *Board) serveMCP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
	}
	if json.NewDecoder(io.LimitReader(r.Body, 1<<20)).Decode(&request) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if request.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	response := Object{"jsonrpc": "2.0", "id": request.ID}
	results := map[string]Object{"initialize": b.Initialize, "tools/list": b.ToolList, "tools/call": b.CallResult, "ping": {}}
	if result := results[request.Method]; result != nil {
		response["result"] = result
	} else {
		response["error"] = Object{"code": -32601, "message": "Method not found"}
	}
	WriteJSON(w, response)
}

// WriteJSON answers with a value as JSON.
func WriteJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the client may hang up at any time
}
