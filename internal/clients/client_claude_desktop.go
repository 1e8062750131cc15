package clients

var _ = add(Record{
	Name: "claude-desktop", Title: "Claude Desktop",

	Config: &claudeDesktopConfig,
})
