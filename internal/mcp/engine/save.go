package engine

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
	"github.com/dryfit/dryfit/internal/sys"
)

// toolSaver writes the tools of a run's only target. A nil toolSaver does nothing.
type toolSaver struct {
	path string
	// document is nil until the list has been read whole.
	document []byte
}

func newToolSaver(path string, targets int) (*toolSaver, error) {
	if path == "" {
		return nil, nil
	}
	if targets > 1 {
		return nil, fmt.Errorf("a file of saved tools holds those of one server, and there are %d targets; check each by itself", targets)
	}
	if err := sys.CheckWritable(path); err != nil {
		return nil, fmt.Errorf("cannot save the tools: %w", err)
	}
	return &toolSaver{path: path}, nil
}

// keep prefers the list of the handshake era, as which a saved list is judged.
func (s *toolSaver) keep(target Target, seen mcp.Observation) {
	switch {
	case s == nil:
	case seen.OlderToolsRead:
		s.document = toolsDocument(seen.Older.Tools, target.Secrets())
	case seen.ToolsRead:
		s.document = toolsDocument(seen.Listing.Tools, target.Secrets())
	default:
		s.document = nil // a visit with a credential replaces the one without
	}
}

// toolsDocument returns a tools/list result with one tool on each line.
func toolsDocument(tools []jsondoc.Value, secrets secret.Set) []byte {
	document := bytes.NewBufferString(`{"tools": [`)
	for i, tool := range tools {
		if i > 0 {
			document.WriteByte(',')
		}
		document.WriteByte('\n')
		_ = json.Compact(document, []byte(secrets.HideJSON(tool.Raw()))) // it was parsed before
	}
	document.WriteString("\n]}\n")
	return bytes.ToValidUTF8(document.Bytes(), []byte("\uFFFD"))
}

func (s *toolSaver) save() error {
	switch {
	case s == nil:
		return nil
	case s.document == nil:
		return fmt.Errorf("%s was not written, because the tool list was not read whole", s.path)
	}
	return sys.WriteFile(s.path, s.document, 0o666)
}
