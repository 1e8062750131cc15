package rehearsal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// stubArgument makes any binary that links this package the stub, before main or any test runs.
const stubArgument = "__dryfit-replay"

// modernMark ends the name of the file that a stub leaves once it is asked for its tools in 2026-07-28.
const modernMark = ".modern"

const (
	codeMethodNotFound     = -32601
	codeInvalidParams      = -32602
	codeUnsupportedVersion = -32022
)

func init() {
	if len(os.Args) != 3 || os.Args[1] != stubArgument {
		return
	}
	// Unlike os.Exit, syscall.Exit skips the second that the race detector waits.
	if err := serveFile(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "dryfit's replay stub:", err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// Stub is a recording that is ready to be served.
type Stub struct {
	// Command serves it on stdio.
	Command []string

	recording Recording
	path      string
}

// Save writes the recording into dir.
func (r Recording) Save(dir string) (Stub, error) {
	self, err := os.Executable()
	if err != nil {
		return Stub{}, err
	}
	file, err := os.CreateTemp(dir, "recording-*.json")
	if err != nil {
		return Stub{}, err
	}
	err = errors.Join(newEncoder(file).Encode(r), file.Close())
	return Stub{Command: []string{self, stubArgument, file.Name()}, recording: r, path: file.Name()}, err
}

// Tools returns the tools of the era that the client chose, since a server's two lists can differ.
func (s Stub) Tools() []jsondoc.Value {
	_, err := os.Stat(s.path + modernMark)
	if err == nil || s.recording.Older == nil {
		return s.recording.Modern.Tools()
	}
	return s.recording.Older.Tools()
}

// newEncoder leaves < and & as the server wrote them.
func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func serveFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var recording Recording
	if err := json.Unmarshal(data, &recording); err != nil {
		return err
	}
	return recording.serve(os.Stdin, os.Stdout, path+modernMark)
}

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name            string  `json:"name"`
		Cursor          *string `json:"cursor"`
		ProtocolVersion string  `json:"protocolVersion"`
		Meta            struct {
			ProtocolVersion string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

type response struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

// serve answers requests until in ends.
func (r Recording) serve(in io.Reader, out io.Writer, mark string) error {
	requests, responses := json.NewDecoder(in), newEncoder(out)
	for {
		var asked request
		err := requests.Decode(&asked)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if asked.ID == nil || asked.Method == "" {
			continue
		}
		if asked.Method == ToolsList && r.inModern(asked) {
			if err := os.WriteFile(mark, nil, 0o600); err != nil {
				return err
			}
		}
		result, refusal := r.answer(asked)
		if err := responses.Encode(response{JSONRPC: "2.0", ID: asked.ID, Result: result, Error: refusal}); err != nil {
			return err
		}
	}
}

func (r Recording) inModern(asked request) bool {
	return r.Modern != nil && asked.Params.Meta.ProtocolVersion == mcp.V20260728
}

func (r Recording) answer(asked request) (any, *rpcError) {
	lists := r.Older
	if r.inModern(asked) {
		lists = r.Modern
	}
	if lists == nil {
		versions := object{"supported": []string{mcp.V20260728}, "requested": asked.Params.ProtocolVersion}
		return nil, &rpcError{codeUnsupportedVersion, "Unsupported protocol version", versions}
	}
	if pages, ok := lists[asked.Method]; ok {
		return pageAt(pages, asked.Params.Cursor)
	}
	identity := object{"name": r.Name, "version": "1.0.0"}
	switch {
	case asked.Method == "server/discover" && r.inModern(asked):
		return object{
			"resultType": "complete", "ttlMs": 0, "cacheScope": "private",
			"supportedVersions": []string{mcp.V20260728}, "capabilities": lists.capabilities(),
			"_meta": object{"io.modelcontextprotocol/serverInfo": identity},
		}, nil
	case asked.Method == "initialize":
		// Revisions are dates, so the lesser string is the older one.
		agreed := min(cmp.Or(r.Handshake, mcp.V20251125), cmp.Or(asked.Params.ProtocolVersion, mcp.V20251125))
		return object{"protocolVersion": agreed, "capabilities": lists.capabilities(), "serverInfo": identity}, nil
	case asked.Method == "ping":
		return object{}, nil
	case asked.Method == "tools/call" && r.Results[asked.Params.Name] != nil:
		return r.Results[asked.Params.Name], nil
	}
	return nil, &rpcError{Code: codeMethodNotFound, Message: "Method not found"}
}

func (l Lists) capabilities() object {
	declared := object{}
	for _, capability := range []string{"tools", "prompts", "resources"} {
		if _, ok := l[capability+"/list"]; ok {
			declared[capability] = object{}
		}
	}
	return declared
}

// pageAt returns the first page, or the one after the page that gave the cursor.
func pageAt(pages []json.RawMessage, cursor *string) (any, *rpcError) {
	for i, page := range pages {
		if cursor == nil {
			return page, nil
		}
		next := parse(page).Get("nextCursor")
		if next.Kind() == jsondoc.String && next.Str() == *cursor && i+1 < len(pages) {
			return pages[i+1], nil
		}
	}
	return nil, &rpcError{Code: codeInvalidParams, Message: "Invalid cursor"}
}
