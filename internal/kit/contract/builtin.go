package contract

import "github.com/dryfit/dryfit/adapter"

// No built-in passes a flag that skips the agent's permission prompts.
var builtins = []cli{
	{
		id: "codex-cli", command: "codex",
		oneShot: template{"exec", "-C", "{root}", "--", "{prompt}"},
		stdin:   template{"exec", "-C", "{root}", "-"},
		session: template{"-C", "{root}", "--", "{prompt}"},
	},
	{
		id: "antigravity-cli", command: "agy",
		oneShot: template{"--print={prompt}"},
		session: template{"--prompt-interactive={prompt}"},
	},
	{
		id: "generic-cli", generic: true,
		oneShot: template{"--", "{prompt}"},
		session: template{},
	},
	{
		id: "claude-code", command: "claude",
		oneShot: template{"-p", "--", "{prompt}"},
		stdin:   template{"-p"},
		// Even after "--", a prompt such as "mcp" would run that subcommand.
		session: template{},
	},
	{
		id: "gemini-cli", command: "gemini",
		oneShot: template{"--prompt={prompt}"},
		stdin:   template{},
		session: template{"--prompt-interactive={prompt}"},
	},
	{
		id: "copilot-cli", command: "copilot",
		oneShot: template{"--prompt={prompt}"},
		stdin:   template{},
		session: template{"--interactive={prompt}"},
	},
	{
		id: "opencode", command: "opencode",
		// Given "run -- PROMPT", it adds quotes around a prompt with a space.
		stdin:   template{"run"},
		session: template{"--prompt={prompt}"},
	},
	{
		id: "qwen-code", command: "qwen",
		oneShot: template{"--prompt={prompt}"},
		stdin:   template{},
		session: template{"--prompt-interactive={prompt}"},
	},
}

// Builtins returns the built-in adapters, in the order of [adapter.ReservedIDs].
func Builtins() []adapter.Descriptor {
	all := make([]adapter.Descriptor, len(builtins))
	for i, c := range builtins {
		all[i] = adapter.MustDefine(c.definition())
	}
	return all
}

// LookupBuiltin returns the built-in adapter with an id.
func LookupBuiltin(id string) (adapter.Descriptor, bool) {
	for _, descriptor := range Builtins() {
		if descriptor.ID() == id {
			return descriptor, true
		}
	}
	return adapter.Descriptor{}, false
}
