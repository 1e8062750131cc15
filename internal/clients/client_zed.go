package clients

var _ = add(Record{
	Name: "zed", Title: "Zed",

	Config: &zedConfig,
})

// From github.com/zed-industries/zed: configuring-zed.md and stdio_transport.rs.
var zedConfig = Config{
	Places: []Place{
		{
			In:    Folder{"darwin:~/.config/zed", "windows:$APPDATA/Zed", "$XDG_CONFIG_HOME/zed", "~/.config/zed"},
			Names: []string{"settings.json"}, Usual: "settings.json", Takes: JSONC, Lists: []string{"context_servers"},
		},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".zed/settings.json"}, Usual: ".zed/settings.json", Takes: JSONC, Lists: []string{"context_servers"}},
	},
	Named: []Place{{Names: []string{"[Zz]ed/settings.json"}, Takes: JSONC, Lists: []string{"context_servers"}}},
	Form: Form{
		Fields: "command args env url headers enabled", Local: anyType, Remote: anyRemote,
		Nested: "command", Elsewhere: "settings source enabled", Tilde: "command args",
	},
	Start: Start{Desktop: true, Shell: true},
}
