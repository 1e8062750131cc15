package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// hash returns the SHA-256 to which Qwen Code binds an approval: that of the entry as it
// holds it, in compact JSON with sorted keys.
func (r *reader) hash() string {
	var entry map[string]any
	if json.Unmarshal([]byte(r.e.value.Raw()), &entry) != nil {
		return ""
	}
	for _, cosmetic := range []string{"description", "scope", "extensionName"} {
		delete(entry, cosmetic)
	}
	if r.e.File.place.Borrowed { // it rewrites an entry in Claude Code's form to its own
		if entry["type"] == "http" && entry["command"] == nil && entry["httpUrl"] == nil {
			entry["httpUrl"] = entry["url"]
			delete(entry, "url")
		}
		delete(entry, "type")
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.expandAll(entry)) // it came from JSON
	sum := sha256.Sum256([]byte(strings.TrimSpace(text.String())))
	return hex.EncodeToString(sum[:])
}

// expandAll fills in the variables of every string in a tree.
func (r *reader) expandAll(tree any) any {
	switch node := tree.(type) {
	case string:
		return r.expand(node, "").text
	case []any:
		for i, item := range node {
			node[i] = r.expandAll(item)
		}
	case map[string]any:
		for name, member := range node {
			node[name] = r.expandAll(member)
		}
	}
	return tree
}
