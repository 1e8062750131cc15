package clients

var _ = add(Record{
	Name: "goose", Title: "Goose",

	Config: &gooseConfig,
})

// From github.com/block/goose, agents/extension.rs. It starts no entry of the type sse.
var gooseConfig = Config{
	Places: []Place{{
		In:    Folder{"windows:$APPDATA/Block/goose/config", "$XDG_CONFIG_HOME/goose", "~/.config/goose"},
		Names: []string{"config.yaml"}, Usual: "config.yaml", Takes: JSONC, Lists: []string{"extensions"},
	}},
	Named: []Place{{Names: []string{"goose/config.yaml", "goose/config/config.yaml"}, Takes: JSONC, Lists: []string{"extensions"}}},
	Form: Form{
		Fields: "cmd args envs env_keys uri headers enabled available_tools",
		Local:  []string{"stdio", ""}, Remote: map[string]Transport{"streamable_http": Streamable, "": Streamable},
		Others: []string{"builtin", "platform", "frontend", "inline_python"},
	},
}
