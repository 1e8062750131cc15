package results

import (
	"bufio"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

const (
	// stubArgument makes the running program a stdio server.
	stubArgument = "__serve-results"
	// toolsPerServer stays below the 100 tools that Qwen Code reads of one server.
	toolsPerServer = 60
	// droppedSign is the message of a second response, which follows an answer that some client
	// drops. That client gets this in its place, and does not wait for ever.
	droppedSign  = "the client dropped the answer"
	droppedAfter = 700 * time.Millisecond
)

func init() {
	if len(os.Args) == 3 && os.Args[1] == stubArgument {
		if err := serve(os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// server is a stub with one tool for each of its shapes.
type server struct {
	Key    string
	Modern bool
	// Tools holds the shapes by the name of their tool.
	Tools   map[string]shape
	command []string
}

func toolName(index int) string { return fmt.Sprintf("t%03d", index) }

// saveServers shares the shapes out among as few servers as may be, and writes them into dir.
func saveServers(shapes []shape, dir string) ([]*server, error) {
	var servers []*server
	var shared *server
	for i, s := range shapes {
		host := shared
		if s.Alone || host == nil || len(host.Tools) == toolsPerServer || host.Modern != s.Modern {
			host = &server{Key: fmt.Sprintf("s%02d", len(servers)), Modern: s.Modern, Tools: map[string]shape{}}
			servers = append(servers, host)
		}
		if !s.Alone {
			shared = host
		}
		host.Tools[toolName(i)] = s
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for _, host := range servers {
		path := filepath.Join(dir, host.Key+".gob")
		if err := host.save(path); err != nil {
			return nil, err
		}
		host.command = []string{self, stubArgument, path}
	}
	return servers, nil
}

func (s *server) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(s), file.Close())
}

func serve(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var s server
	if err := gob.NewDecoder(file).Decode(&s); err != nil {
		return err
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		request, _ := jsondoc.Parse(lines.Bytes())
		if !request.Get("id").Exists() || !request.Get("method").Exists() {
			continue
		}
		respond := func(member string) {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id").Raw(), member)
		}
		respond(s.answer(request))
		if s.Tools[request.Get("params", "name").Str()].Alone {
			time.AfterFunc(droppedAfter, func() { respond(`"error":{"code":-32603,"message":"` + droppedSign + `"}`) })
		}
	}
	return lines.Err()
}

// answer returns the result or error member of the response to a request.
func (s *server) answer(request jsondoc.Value) string {
	const identity = `{"name":"tides","version":"1.0.0"}`
	const cacheable = `"resultType":"complete","ttlMs":0,"cacheScope":"private"`
	var result string
	switch method := request.Get("method").Str(); {
	case method == "initialize" && !s.Modern:
		agreed := min(mcp.V20251125, request.Get("params", "protocolVersion").Str())
		result = fmt.Sprintf(`{"protocolVersion":%q,"capabilities":{"tools":{}},"serverInfo":%s}`, agreed, identity)
	case method == "server/discover" && s.Modern:
		result = fmt.Sprintf(`{%s,"supportedVersions":[%q],"capabilities":{"tools":{}},`+
			`"_meta":{"io.modelcontextprotocol/serverInfo":%s}}`, cacheable, mcp.V20260728, identity)
	case method == "tools/list" && s.Modern:
		result = fmt.Sprintf(`{%s,"tools":%s}`, cacheable, s.list())
	case method == "tools/list":
		result = fmt.Sprintf(`{"tools":%s}`, s.list())
	case method == "ping":
		result = "{}"
	case method == "tools/call":
		asked := s.Tools[request.Get("params", "name").Str()]
		if asked.Error != nil {
			return `"error":` + string(asked.Error)
		}
		result = string(asked.Result)
	default:
		return `"error":{"code":-32601,"message":"Method not found"}`
	}
	return `"result":` + result
}

func (s *server) list() []byte {
	var tools []object
	for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
		tool := object{
			"name": name, "description": "Reads a tide gauge.", "annotations": object{"readOnlyHint": true},
			"inputSchema": object{"type": "object", "properties": object{}},
		}
		if schema := s.Tools[name].OutputSchema; schema != nil {
			tool["outputSchema"] = schema
		}
		tools = append(tools, tool)
	}
	list, _ := json.Marshal(tools) // the schemas were read as JSON
	return list
}
