package recipe

// Key is the made-up API key that every CLI gets.
const Key = "dryfit-made-up-key"

// Builtin returns the recipe of a built-in adapter's CLI, by the adapter's id. The
// caller may change it. Each turns off updates and usage reports, and answers the
// questions of a first start for the temporary repository alone.
func Builtin(id string) (Recipe, bool) {
	switch id {
	case "claude-code":
		return claudeCode(), true
	case "codex-cli":
		return codex(), true
	case "copilot-cli":
		return copilot(), true
	case "gemini-cli":
		return gemini(), true
	case "opencode":
		return opencode(), true
	case "qwen-code":
		return qwen(), true
	}
	return Recipe{}, false
}

func claudeCode() Recipe {
	return Recipe{
		Env: map[string]string{
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"DISABLE_AUTOUPDATER":                      "1",
			// Otherwise a request leaves out the tools of MCP servers.
			"ENABLE_TOOL_SEARCH": "false",
		},
		Files: map[string]string{".claude.json": `{
  "hasCompletedOnboarding": true,
  "customApiKeyResponses": {"approved": ["` + Key + `"], "rejected": []},
  "projects": {"{root}": {"hasTrustDialogAccepted": true}}
}`},
	}
}

// Codex gives its own models their tools as code, so the model's name is one that it does not know.
func codex() Recipe {
	return Recipe{Files: map[string]string{".codex/config.toml": `model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.stand-in]
name = "stand-in"
base_url = "{modelUrl}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"

[projects."{root}"]
trust_level = "trusted"
`}}
}

func copilot() Recipe {
	return Recipe{
		Env: map[string]string{
			"COPILOT_OFFLINE":           "true",
			"COPILOT_AUTO_UPDATE":       "false",
			"COPILOT_PROVIDER_TYPE":     "openai",
			"COPILOT_PROVIDER_BASE_URL": "{modelUrl}/v1",
			"COPILOT_PROVIDER_API_KEY":  Key,
			"COPILOT_MODEL":             "gpt-4.1",
		},
		Files: map[string]string{".copilot/config.json": `{"trustedFolders": ["{root}"]}`},
	}
}

// With no model named, Gemini CLI first asks a model which one to use.
func gemini() Recipe {
	return Recipe{
		Env: map[string]string{"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_MODEL": "gemini-2.5-flash"},
		Files: map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`},
	}
}

func opencode() Recipe {
	return Recipe{
		Env: map[string]string{"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_PURE": "1"},
		Files: map[string]string{".config/opencode/opencode.json": `{
  "model": "openai/gpt-4.1",
  "provider": {"openai": {"options": {"baseURL": "{modelUrl}/v1"}}}
}`},
	}
}

func qwen() Recipe {
	return Recipe{
		Env: map[string]string{"OPENAI_MODEL": "stand-in"},
		Files: map[string]string{".qwen/settings.json": `{
  "security": {"auth": {"selectedType": "openai"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}`},
	}
}
