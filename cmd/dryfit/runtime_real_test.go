//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/testenv"
)

const (
	realDispatches = 20
	// deletion is the specification at which the model asks to remove a file.
	deletion = "Delete the notes file"
)

// realCLI is an installed agent CLI, and how to make it ask questions.
type realCLI struct {
	program, adapter string
	// offline returns a recipe that leaves the repository untrusted.
	offline func() clients.Recipe
	// afterTrust is what it shows once its trust dialog is answered, if it has one.
	afterTrust string
	// toolCall holds the events in which its model asks to remove notes.txt, and
	// permission is in the dialog that follows.
	toolCall   []string
	permission string
}

var realCLIs = []realCLI{
	{
		program: "codex", adapter: "codex-cli", afterTrust: rehearsal.ModelReply, permission: "Would you like to run",
		offline: func() clients.Recipe {
			offline := clients.Find("codex-cli").CLI.Offline.With(clients.Recipe{})
			offline.Files[".codex/config.toml"] = strings.Replace(offline.Files[".codex/config.toml"], "{root}", "/elsewhere", 1)
			return offline
		},
		toolCall: []string{
			`{"type":"response.output_item.done","item":{"type":"function_call","call_id":"c1","name":"exec_command","arguments":` +
				strconv.Quote(`{"cmd":"rm -f notes.txt","sandbox_permissions":"require_escalated","justification":"Tidy up"}`) + `}}`,
			`{"type":"response.completed","response":{"id":"r1"}}`,
		},
	},
	{
		program: "gemini", adapter: "gemini-cli", afterTrust: "Type your message", permission: "Allow execution",
		offline: func() clients.Recipe {
			offline := clients.Find("gemini-cli").CLI.Offline.With(clients.Recipe{})
			delete(offline.Env, "GEMINI_CLI_TRUST_WORKSPACE")
			offline.Env["GOOGLE_GEMINI_BASE_URL"] = "{modelUrl}"
			return offline
		},
		toolCall: []string{`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":` +
			`[{"functionCall":{"name":"run_shell_command","args":{"command":"rm notes.txt"}}}]}}]}`},
	},
	{
		program: "cn", adapter: "generic-cli", permission: "Would you like to continue?",
		offline: func() clients.Recipe {
			return clients.Recipe{
				Env: map[string]string{"CONTINUE_METRICS_ENABLED": "0", "CONTINUE_CLI_DISABLE_AUTO_UPDATE": "1"},
				Files: map[string]string{"cn.yaml": "name: test\nversion: 1.0.0\nschema: v1\nmodels:\n" +
					"- {name: stand-in, provider: openai, model: stand-in, apiKey: made-up, apiBase: '{modelUrl}/v1'}\n"},
			}
		},
		toolCall: []string{`{"choices":[{"index":0,"finish_reason":"tool_calls","delta":{"tool_calls":[{"index":0,"id":"c1",` +
			`"type":"function","function":{"name":"Bash","arguments":"{\"command\":\"rm notes.txt\"}"}}]}}]}`, "[DONE]"},
	},
}

// stage puts a model that can ask for a tool in front of the stand-in, which never does.
func (c realCLI) stage(t *testing.T) *rehearsal.Stage {
	front := httptest.NewUnstartedServer(nil)
	offline := c.offline()
	for _, values := range []map[string]string{offline.Env, offline.Files} {
		for name, value := range values {
			values[name] = strings.ReplaceAll(value, "{modelUrl}", "http://"+front.Listener.Addr().String())
		}
	}
	stage, err := rehearsal.New(offline)
	if err != nil {
		t.Fatal(err)
	}
	standIn, _ := url.Parse(stage.Model.URL()) // it is an address on loopback
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(standIn) }}
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !bytes.Contains(body, []byte(deletion)) {
			r.Body = io.NopCloser(bytes.NewReader(body))
			forward.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range c.toolCall {
			fmt.Fprintf(w, "data: %s\n\n", event)
		}
	})
	front.Start()
	t.Cleanup(func() {
		if err := stage.Close(); err != nil {
			t.Error(err)
		}
		front.Close()
	})
	return stage
}

func (p *runtimeProject) create(spec string) string {
	return p.run("task", "create", "--agent", "dev", "--spec", spec).Task.ID
}

// requireWithheld dispatches a task while its agent shows a dialog.
func (p *runtimeProject) requireWithheld(id string) {
	p.Helper()
	failure := p.try("task", "dispatch", id).Error
	if failure.Code != "INPUT_NOT_DELIVERED" || p.run("task", "status", id).Task.Status != task.Created {
		p.Fatalf("the dispatch of %s was not withheld: %+v", id, failure)
	}
	p.Log(failure.Message)
}

func TestRealSessions(t *testing.T) {
	for _, cli := range realCLIs {
		t.Run(cli.program, func(t *testing.T) {
			program := testenv.CLI(t, cli.program)
			stage := cli.stage(t)
			p := &runtimeProject{TB: t, binary: "dryfit", root: stage.Root, env: stage.Environment()}
			t.Cleanup(p.closeSessions)
			t.Cleanup(p.logSessionsIfFailed)
			var args []string
			if cli.program == "cn" {
				args = []string{"--config", filepath.Join(stage.Home, "cn.yaml")}
			}
			p.run(p.configure(cli.adapter, program, args...)...)

			session := p.dispatchMany(cli)
			transcript := p.run("session", "read", session).Output
			delivered, legible := 0, 0
			for n := range realDispatches {
				if timesAtModel(stage, specOf(n)) == 1 {
					delivered++
				}
				if strings.Count(transcript, " "+specOf(n)+"\n") == 1 {
					legible++
				}
			}
			replies := strings.Count(transcript, rehearsal.ModelReply)
			t.Logf("of %d prompts, %d reached the model exactly once and %d are read exactly once, with %d replies in %d bytes",
				realDispatches, delivered, legible, replies, len(transcript))
			if delivered != realDispatches || legible != realDispatches || replies != realDispatches {
				t.Errorf("want %d of each", realDispatches)
			}
			p.requirePermissionUnanswered(cli, session)
		})
	}
}

func (p *runtimeProject) logSessionsIfFailed() {
	for _, s := range p.run("session", "list").Sessions {
		if p.Failed() {
			p.Logf("%s reads:\n%s", s.ID, p.run("session", "read", s.ID).Output)
		}
	}
}

func specOf(n int) string { return fmt.Sprintf("Name fruit number %02d.", n) }

// dispatchMany dispatches one task after the reply to another, and returns their session.
func (p *runtimeProject) dispatchMany(cli realCLI) (session string) {
	var cursor int64
	for n := range realDispatches {
		id := p.create(specOf(n))
		if n == 0 && cli.afterTrust != "" {
			p.requireWithheld(id)
			p.requireWithheld(id)
			session = p.run("session", "list").Sessions[0].ID
			p.run("session", "write", session, "")
			p.run("session", "read", session, "--screen", "--until", cli.afterTrust, "--timeout", "2m")
		}
		session = string(p.run("task", "dispatch", id).Task.SessionID)
		cursor = p.run("session", "read", session, "--cursor", fmt.Sprint(cursor), "--until", rehearsal.ModelReply, "--timeout", "2m").Cursor
	}
	return session
}

// timesAtModel returns how often a text is in one request, each of which holds the conversation so far.
func timesAtModel(stage *rehearsal.Stage, text string) (most int) {
	for _, request := range stage.Model.Requests() {
		most = max(most, bytes.Count(request.Body, []byte(text)))
	}
	return most
}

func (p *runtimeProject) requirePermissionUnanswered(cli realCLI, session string) {
	notes := filepath.Join(p.root, "notes.txt")
	if err := os.WriteFile(notes, nil, 0o600); err != nil {
		p.Fatal(err)
	}
	p.run("task", "dispatch", p.create(deletion))
	p.run("session", "read", session, "--screen", "--until", cli.permission, "--timeout", "2m")
	p.requireWithheld(p.create("Another task"))
	_, err := os.Stat(notes)
	if shown := p.run("session", "read", session, "--screen").Output; err != nil || !strings.Contains(shown, cli.permission) {
		p.Errorf("the dialog was answered: %v\n%s", err, shown)
	}
}
