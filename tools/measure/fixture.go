package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

const defaultServer = "srv"

// fixture is one case of a fixture file.
type fixture struct {
	Pages []json.RawMessage `json:"pages"`
	// Revision is the only one that the server speaks, or "both" for 2026-07-28 and 2025-11-25.
	Revision string `json:"revision"`
	Server   string `json:"server"`
}

// sample is a fixture that is ready to be served.
type sample struct {
	name string
	rehearsal.Recording
	calls []call
}

// call is a valid call of a tool.
type call struct {
	Tool      string `json:"tool"`
	Arguments any    `json:"arguments"`
}

func readSamples(paths []string, wanted *regexp.Regexp) ([]sample, error) {
	var samples []sample
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var fixtures map[string]fixture
		if err := json.Unmarshal(data, &fixtures); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, key := range slices.Sorted(maps.Keys(fixtures)) {
			name := strings.TrimSuffix(filepath.Base(path), ".json") + "/" + key
			if !wanted.MatchString(name) {
				continue
			}
			prepared, err := fixtures[key].sample(name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			samples = append(samples, prepared)
		}
	}
	return samples, nil
}

func (f fixture) sample(name string) (sample, error) {
	s := sample{name: name, calls: []call{}}
	s.Name = cmp.Or(f.Server, defaultServer)
	lists := rehearsal.Lists{rehearsal.ToolsList: numberTwins(f.Pages)}
	switch {
	case f.Revision == "both":
		s.Older, s.Modern = lists, lists.InModern()
	case f.Revision == mcp.V20260728:
		s.Modern = lists.InModern()
	case f.Revision == "" || slices.Contains(mcp.Revisions(), f.Revision):
		s.Older, s.Handshake = lists, f.Revision
	default:
		return s, fmt.Errorf("the revision %q is unknown", f.Revision)
	}
	s.Results = map[string]json.RawMessage{}
	for _, tool := range lists.Tools() {
		s.addCall(tool)
	}
	return s, nil
}

func (s *sample) addCall(tool jsondoc.Value) {
	name := tool.Get("name").Str()
	arguments, ok := leastInstance(tool.Get("inputSchema")).(map[string]any)
	if !ok {
		arguments = map[string]any{}
	}
	s.calls = append(s.calls, call{name, arguments})

	result := map[string]any{"content": []any{map[string]any{"type": "text", "text": "Done."}}}
	if schema := tool.Get("outputSchema"); schema.Kind() == jsondoc.Object {
		result["structuredContent"] = leastInstance(schema)
	}
	if s.Modern != nil {
		result["resultType"] = "complete"
	}
	s.Results[name], _ = json.Marshal(result) // it holds only what JSON gave
}

// numberTwins overwrites the start of a description that an earlier tool has too.
// When two names collide, only the description shows which tool the client kept.
func numberTwins(pages []json.RawMessage) []json.RawMessage {
	plainStart := regexp.MustCompile(`^"[\w .]{4}`)
	seen, twins := map[string]bool{}, 0
	numbered := make([]json.RawMessage, len(pages))
	for i, page := range pages {
		text := string(page)
		value, _ := jsondoc.Parse(page)
		done := ""
		for _, tool := range value.Get("tools").Items() {
			before, after, _ := strings.Cut(text, tool.Raw())
			entry, description := tool.Raw(), tool.Get("description").Raw()
			if seen[description] && plainStart.MatchString(description) {
				twins++
				entry = strings.Replace(entry, description, plainStart.ReplaceAllString(description, fmt.Sprintf(`"%04d`, twins)), 1)
			}
			seen[description] = true
			done, text = done+before+entry, after
		}
		numbered[i] = json.RawMessage(done + text)
	}
	return numbered
}
