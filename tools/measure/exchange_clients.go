package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/sys"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

// cliSetup says how a CLI is given the mocks, beyond what its record says of a replay. In
// each text, {key}, {url}, {type}, {program}, {args} and {command} stand for one server's,
// and {wait} and {seconds} for the longest wait.
type cliSetup struct {
	// remote and local are the members of an entry with a URL and with a command.
	remote, local string
	// httpType and oldType name the two transports. A CLI without the second lacks it.
	httpType, oldType string
	// limit is the member, and limitEnv the variables, that replace the CLI's own time limit.
	limit    string
	limitEnv map[string]string
	// env and preamble make the first request to the model wait for every server.
	env      map[string]string
	preamble string
	// wait replaces [cliWait] for a CLI that connects to few servers at a time.
	wait time.Duration
	// login is the command that logs in to one server, if a start does not try to.
	login []string
	// noLogin means that no way is known to make the CLI start a login without a person.
	noLogin bool
}

const commandAndArgs = `"command": {program}, "args": {args}`

var cliSetups = map[string]cliSetup{
	"claude-code": {
		remote: `"type": {type}, "url": {url}`, local: commandAndArgs, httpType: "http", oldType: "sse",
		limitEnv: map[string]string{"MCP_TIMEOUT": "{wait}"},
		env: map[string]string{
			"MCP_CONNECTION_NONBLOCKING": "false", "MCP_CONNECT_TIMEOUT_MS": "{wait}",
			"MCP_SERVER_CONNECTION_BATCH_SIZE": "1000", "MCP_REMOTE_SERVER_CONNECTION_BATCH_SIZE": "1000",
		},
	},
	"codex-cli": {
		remote: "url = {url}", local: "command = {program}\nargs = {args}",
		limit: "startup_timeout_sec = {seconds}", preamble: "mcp_optional_startup_grace_ms = {wait}",
		login: []string{"mcp", "login", "{key}"},
	},
	"gemini-cli": {
		remote: `"type": {type}, "url": {url}, "trust": true`, local: commandAndArgs + `, "trust": true`,
		httpType: "http", oldType: "sse", limit: `"timeout": {wait}`, noLogin: true,
	},
	"qwen-code": {
		remote: `{type}: {url}, "alwaysLoadTools": true`, local: commandAndArgs + `, "alwaysLoadTools": true`,
		httpType: "httpUrl", oldType: "url", limit: `"discoveryTimeoutMs": {wait}`, noLogin: true,
	},
	"opencode": {
		remote: `"type": "remote", "url": {url}`, local: `"type": "local", "command": {command}`,
		oldType: "remote", limit: `"timeout": {wait}`,
	},
	"cline": {
		remote: `"type": {type}, "url": {url}`, local: commandAndArgs,
		httpType: "streamableHttp", oldType: "sse", limit: `"timeout": {seconds}`, noLogin: true,
	},
	"copilot-cli": {
		remote: `"type": {type}, "url": {url}, "tools": ["*"]`, local: commandAndArgs + `, "type": "local", "tools": ["*"]`,
		httpType: "http", oldType: "sse", limit: `"timeout": {wait}`, noLogin: true,
		env: map[string]string{"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000"}, wait: 20 * time.Second,
	},
}

// logsIn reports whether a client can be made to follow a challenge.
func logsIn(client *clients.Record) bool {
	return client.Name != vsCode && !cliSetups[client.Name].noLogin
}

func sightLibrary(ctx context.Context, client *clients.Record, servers []mock.Server, opts options) ([]sighting, error) {
	jobs := make([]job, len(servers))
	for i, server := range servers {
		jobs[i] = job{
			Name: server.Key, URL: server.URL, Old: server.Way == mock.Old, Login: server.Challenge != "",
			Calls: []call{}, LimitMs: opts.wait.Milliseconds(), Patient: !opts.slow,
		}
		if server.Command != nil {
			jobs[i].Command, jobs[i].Args = server.Command[0], server.Command[1:]
		}
	}
	dir, err := os.MkdirTemp("", "dryfit-measure-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	const serversAtOnce = 80
	reply, err := runJobs(ctx, client.Name, jobs, serversAtOnce, dir)
	if err != nil {
		return nil, err
	}
	sightings := make([]sighting, len(servers))
	for i, server := range reply.Servers {
		sightings[i] = sighting{effect: effectOf(len(server.Offers) > 0), complaint: server.Error}
	}
	return sightings, opts.requireVersion(client, reply.Version)
}

func effectOf(isOffered bool) check.Effect {
	if isOffered {
		return check.Works
	}
	return check.ServerLost
}

// sightCLI starts a CLI once, and looks for each server's tool in what it sends the model.
func sightCLI(ctx context.Context, client *clients.Record, servers []mock.Server, opts options) ([]sighting, error) {
	setup, isKnown := cliSetups[client.Name]
	if !isKnown {
		return nil, fmt.Errorf("cliSetups does not say how to give it a server")
	}
	if err := useInstalledCLIs(); err != nil {
		return nil, err
	}
	program, err := sys.ResolveProgram(client.Package.Program, "")
	if err != nil {
		return nil, err
	}
	waits := strings.NewReplacer(
		"{wait}", strconv.FormatInt(opts.wait.Milliseconds(), 10), "{seconds}", strconv.Itoa(int(opts.wait.Seconds())))
	env := map[string]string{}
	maps.Copy(env, setup.env)
	if opts.slow {
		setup.limit = ""
	} else {
		maps.Copy(env, setup.limitEnv)
	}
	for name, value := range env {
		env[name] = waits.Replace(value)
	}
	stage, err := rehearsal.New(client.CLI.Offline.With(clients.Recipe{Env: env}))
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	if err := setup.configure(stage, client.CLI.Replay, servers, waits); err != nil {
		return nil, err
	}

	command := append([]string{program.Path}, program.Prefix...)
	var tools string
	hasTools := func(requests []rehearsal.ModelRequest) bool {
		return slices.ContainsFunc(requests, func(request rehearsal.ModelRequest) bool {
			tools = gjson.GetBytes(request.Body, "tools").Raw
			return strings.Contains(tools, servers[0].Marker)
		})
	}
	cmd := stage.Command(command, client.CLI.Replay.Args...)
	cmd.Stdin = strings.NewReader("Say hello.")
	ended, err := stage.Run(ctx, cmd, rehearsal.Options{Limit: 3*time.Minute + 4*opts.wait, Until: hasTools})
	if err != nil {
		return nil, err
	}
	hasTools(stage.Model.Requests())
	sightings := make([]sighting, len(servers))
	for i, server := range servers {
		sightings[i].effect = effectOf(strings.Contains(tools, server.Marker))
		if server.Challenge == "" || setup.login == nil {
			continue
		}
		args := strings.Fields(strings.ReplaceAll(strings.Join(setup.login, " "), "{key}", server.Key))
		if _, err := stage.Run(ctx, stage.Command(command, args...), rehearsal.Options{Limit: opts.wait}); err != nil {
			return nil, err
		}
	}
	sightings[0].complaint = ended.Output[max(0, len(ended.Output)-2000):]
	return sightings, nil
}

// configure adds the servers to the file that the CLI reads them from.
func (s cliSetup) configure(stage *rehearsal.Stage, replay clients.Replay, servers []mock.Server, waits *strings.Replacer) error {
	existing, _ := os.ReadFile(filepath.Join(stage.Home, replay.File)) // the recipe need not write one
	if replay.List == "" {
		var text strings.Builder
		text.WriteString(s.preamble + "\n" + string(existing))
		for _, server := range servers {
			fmt.Fprintf(&text, "\n[mcp_servers.%s]\n%s\n", server.Key, s.members(server, "\n"))
		}
		return stage.WriteFile(replay.File, waits.Replace(text.String()))
	}
	settings, entries := map[string]any{}, map[string]json.RawMessage{}
	if len(existing) > 0 {
		if err := json.Unmarshal(existing, &settings); err != nil {
			return err
		}
	}
	for _, server := range servers {
		entries[server.Key] = json.RawMessage("{" + waits.Replace(s.members(server, ", ")) + "}")
	}
	settings[replay.List] = entries
	text, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return stage.WriteFile(replay.File, string(text))
}

func (s cliSetup) members(server mock.Server, separator string) string {
	form, values := s.remote, map[string]any{"url": server.URL, "type": s.httpType}
	switch server.Way {
	case mock.Old:
		values["type"] = s.oldType
	case mock.Line:
		form = s.local
		values = map[string]any{"program": server.Command[0], "args": server.Command[1:], "command": server.Command}
	}
	for name, value := range values {
		text, _ := json.Marshal(value) // strings, which are TOML values too
		form = strings.ReplaceAll(form, "{"+name+"}", string(text))
	}
	return strings.TrimSuffix(form+separator+s.limit, separator)
}
