package config

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// workspace returns the project folder that the entry belongs to. That of a user's
// own file is wherever the client is run, which is taken to be the current folder.
func (r *reader) workspace() string {
	if r.project != "" {
		return r.project
	}
	folder := filepath.Dir(r.path)
	if r.client == &continueDev && filepath.Base(folder) == "mcpServers" {
		folder = filepath.Dir(folder)
	}
	name := filepath.Base(folder)
	inClientsFolder := slices.Contains(strings.Fields(".vscode .cursor .gemini .qwen .codex .opencode .copilot .zed .continue"), name)
	if inClientsFolder {
		folder = filepath.Dir(folder)
	}
	inSettingsFolder := slices.Contains(strings.Fields("User zed Zed goose"), name) || filepath.Base(filepath.Dir(folder)) == ".config"
	isAlwaysProjects := name == ".vscode" || name == ".zed" || filepath.Base(r.path) == ".mcp.json"
	isUsersOwn := folder == r.home() && !isAlwaysProjects
	if isUsersOwn || inSettingsFolder || r.client == &goose {
		folder, _ = filepath.Abs(".") // the empty result of an error means the same
	}
	return folder
}

// startFolder returns where a server starts if its entry does not say.
func (r *reader) startFolder() string {
	switch {
	case r.client.startsAtRoot:
		return string(filepath.Separator)
	case r.client == &anyClient:
		return r.project
	}
	return r.workspace()
}

func (r *reader) inWorkspace(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.workspace(), path)
}

func (r *reader) home() string {
	if runtime.GOOS == "windows" {
		return r.environ["USERPROFILE"]
	}
	return r.environ["HOME"]
}
