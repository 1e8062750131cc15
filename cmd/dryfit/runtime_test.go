package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestRuntimeScripts(t *testing.T) { runRuntimeScripts(t, "runtime") }

func TestRuntimeScriptsInJavaScript(t *testing.T) {
	testenv.Program(t, "node")
	runRuntimeScripts(t, "runtime/javascript")
}

func runRuntimeScripts(t *testing.T, area string) {
	testenv.Program(t, "git")
	runScripts(t, area, func(env *testscript.Env) error {
		testenv.RemoveIfKilled(t, env.WorkDir)
		return nil
	})
}

// runtimeProject drives the real binary in a Git repository with an awkward path,
// for a user with an empty home.
type runtimeProject struct {
	testing.TB
	binary, root string
	env          []string
}

// runtimeReply has the members of every reply that the tests read.
type runtimeReply struct {
	OK       bool
	Error    struct{ Code, Message string }
	Task     task.Task
	Session  session.Session
	Reused   bool
	Output   string
	Cursor   int64
	Warnings []string
	task.Report
}

func newRuntimeProject(tb testing.TB, binary string) *runtimeProject {
	p := &runtimeProject{TB: tb, binary: binary, root: filepath.Join(testenv.TempDir(tb), "my & [repo]"), env: os.Environ()}
	for name, value := range testenv.HomeVariables(testenv.TempDir(tb)) {
		p.env = append(p.env, name+"="+value)
	}
	git := exec.Command(testenv.Program(tb, "git"), "init", "--quiet", p.root)
	git.Env = p.env
	if git.Run() != nil {
		tb.Fatal("git init failed")
	}
	testenv.RemoveIfKilled(tb, p.root)
	tb.Cleanup(p.closeSessions)
	return p
}

func (p *runtimeProject) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.binary, append(args, "--json")...)
	cmd.Dir, cmd.Env = p.root, p.env
	return cmd
}

// try runs a command, which must give a JSON reply that agrees with its exit code.
func (p *runtimeProject) try(args ...string) (reply runtimeReply) {
	p.Helper()
	out, err := p.command(context.Background(), args...).Output()
	if json.Unmarshal(out, &reply) != nil || reply.OK != (err == nil) {
		p.Fatalf("dryfit %q: %v\n%s", args, err, out)
	}
	return reply
}

func (p *runtimeProject) run(args ...string) runtimeReply {
	p.Helper()
	reply := p.try(args...)
	if !reply.OK {
		p.Fatalf("dryfit %q: %+v", args, reply.Error)
	}
	return reply
}

func (p *runtimeProject) configure(adapter, command string, args ...string) []string {
	list, _ := json.Marshal(append([]string{}, args...))
	return []string{"setup", "configure", "--agent", "dev", "--adapter", adapter, "--command", command, "--args", string(list)}
}

func (p *runtimeProject) awaitOutput(id, text string) {
	p.Helper()
	testenv.Eventually(p, "the agent prints "+text, func() bool { return strings.Contains(p.run("session", "read", id).Output, text) })
}

func (p *runtimeProject) awaitGone(pids ...int) {
	p.Helper()
	for _, pid := range pids {
		testenv.Eventually(p, "no process is left", func() bool { return pid == 0 || !testenv.Alive(pid) })
	}
}

func (p *runtimeProject) closeSessions() {
	for _, s := range p.run("session", "list").Sessions {
		p.run("session", "close", s.ID)
	}
}
