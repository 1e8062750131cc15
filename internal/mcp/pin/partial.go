package pin

// WithToolsOf returns s with the tools of other in place of its own. A saved tool
// list says nothing about prompts or instructions, so those stay as pinned.
func (s Snapshot) WithToolsOf(other Snapshot) Snapshot {
	s.tools = other.tools
	return s
}
