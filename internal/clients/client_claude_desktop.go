package clients

var _ = add(Record{
	Name: "claude-desktop", Title: "Claude Desktop",

	Config: &claudeDesktopConfig,
})

// From modelcontextprotocol.io/docs, the MANIFEST.md of github.com/modelcontextprotocol/mcpb,
// github.com/sooperset/mcp-atlassian/issues/503 and github.com/modelcontextprotocol/servers/issues/1971.
var claudeDesktopConfig = Config{
	Places: []Place{
		{In: applicationData("Claude"), Names: []string{"claude_desktop_config.json"}, Usual: "claude_desktop_config.json", Lists: mcpServers},
		{Unread: true, In: applicationData("Claude"), Names: []string{"config.json", "mcp.json"}},
	},
	Named: []Place{
		{Names: []string{"claude_desktop_config.json"}, Lists: mcpServers},
		{
			Scope: Extension, Names: []string{"manifest.json"}, Lists: []string{"server/mcp_config"}, Single: true,
			Takes: ByteOrderMark,
			Form: &Form{Fields: "command args env", Local: anyType, Variables: UserConfig, Names: map[string]string{
				"__dirname": "{base}", "HOME": "{home}", "DESKTOP": "{home}{/}Desktop", "DOCUMENTS": "{home}{/}Documents",
				"DOWNLOADS": "{home}{/}Downloads", "pathSeparator": "{/}", "/": "{/}",
			}},
		},
	},
	Form:  Form{Fields: "command args env cwd", Local: anyType},
	Start: Start{Passes: sdkVariables, Desktop: true, AtRoot: true},
}
