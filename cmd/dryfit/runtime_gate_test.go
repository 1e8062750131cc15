package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/adapter/builtin"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/testenv"
)

// TestGate is the acceptance gate. The built-ins and the bundled examples go through
// the public kit, and then each example drives the example agent for real.
func TestGate(t *testing.T) {
	t.Parallel()
	for _, descriptor := range builtin.All() {
		if _, err := adaptertest.Assert(t.Context(), descriptor, adaptertest.Options{AllowReserved: true}); err != nil {
			t.Errorf("%s: %v", descriptor.ID(), err)
		}
	}
	binary, agent := testenv.Build(t, "./cmd/dryfit"), testenv.Build(t, "./examples/fake-agent")
	examples, err := filepath.EvalSymlinks(filepath.Join(testenv.Root(t), "examples"))
	if err != nil {
		t.Fatal(err)
	}
	module := filepath.Join(examples, "javascript", "example.mjs")
	for name, example := range map[string]struct {
		id, node string
		source   []string
	}{
		"manifest": {"example-manifest", "", []string{filepath.Join(examples, "manifest", "example.json")}},
		"go":       {"example-go", "", []string{testenv.Build(t, "./examples/go"), "--exec"}},
		"node18":   {"example-js", "18", []string{module}},
		"node22":   {"example-js", "22", []string{module}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newRuntimeProject(t, binary)
			if example.node != "" {
				p.useNode(example.node)
			}
			kit := exec.Command(binary, append([]string{"check", "adapter", "--strict"}, example.source...)...)
			kit.Env = p.env
			if out, err := kit.CombinedOutput(); err != nil {
				t.Fatalf("the kit: %v\n%s", err, out)
			}
			p.run(append([]string{"adapter", "register"}, example.source...)...)
			p.run(p.configure(example.id, agent)...)
			p.driveTasks()
			p.run("adapter", "remove", example.source[0])
			if reply := p.try("session", "open", "--agent", "dev"); reply.Error.Code != "ADAPTER_NOT_FOUND" {
				t.Errorf("with the adapter removed: %+v", reply)
			}
		})
	}
	t.Run("refused plan", func(t *testing.T) { testPlanIsValidatedBeforeEachSpawn(t, binary, agent) })
	t.Run("demo", func(t *testing.T) { testDemoLeavesNothing(t, binary) })
}

func (p *runtimeProject) useNode(major string) {
	p.env = append(p.env, "PATH="+filepath.Dir(testenv.Node(p, major))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func (p *runtimeProject) driveTasks() {
	create := func() string {
		return p.run("task", "create", "--agent", "dev", "--spec", "- fix `$&` and {root}\n\n修复 café 🚀").Task.ID
	}
	dispatch := func(id string, round int, flags ...string) string {
		done := p.run(append([]string{"task", "dispatch", id, "--wait", "1m"}, flags...)...).Task
		if done.Status != task.Reviewing || done.Round != round || done.Commit != "abc1234" {
			p.Fatalf("after the dispatch: %+v", done)
		}
		return string(done.SessionID)
	}
	id := create()
	first := dispatch(id, 1)
	p.run("task", "review", id, "--request-changes", "Add a test")
	second := dispatch(id, 2)
	if opened := p.run("session", "open", "--agent", "dev"); second != first || !opened.Reused || opened.Session.ID != first {
		p.Errorf("the session %s was not reused: %s, then %+v", first, second, opened.Session)
	}
	p.run("session", "write", first, "hello there")
	p.awaitOutput(first, `got 11 bytes: "hello there"`)
	if dispatch(create(), 1, "--one-shot") == first {
		p.Error("the one-shot went to the session")
	}

	if approved := p.run("task", "review", id, "--approve").Task; approved.Release != nil {
		p.Error("the approval authorized a release")
	}
	p.run("task", "authorize-release", id, "--commit", "abc1234")
	closed := p.run("session", "close", first).Session
	p.awaitGone(closed.PID, closed.HostPID)

	var messages []string
	for _, message := range p.run("inspect", "--task", id).Messages {
		messages = append(messages, message.Type)
	}
	want := strings.Fields("IMPLEMENT IMPLEMENTATION_DONE CHANGES_REQUESTED IMPLEMENT IMPLEMENTATION_DONE REVIEW_APPROVED RELEASE_AUTHORIZED")
	if closed.State != session.Exited || !slices.Equal(messages, want) {
		p.Errorf("the session is %s, and the bus holds %q", closed.State, messages)
	}
}

// An adapter that passed when it was set up may give any plan later.
func testPlanIsValidatedBeforeEachSpawn(t *testing.T, binary, agent string) {
	p := newRuntimeProject(t, binary)
	p.useNode("22")
	module := filepath.Join(testenv.TempDir(t), "adapter.mjs")
	planWith := func(members string) {
		source := `export default {contractVersion: 1, id: 'fickle',
			capabilities: {detection: true, configuration: false, oneShotLaunch: true, persistentSession: false},
			create: ({command}) => ({
				detect: () => ({available: true, command}), launchPolicy: () => ({mode: 'one-shot'}),
				capabilities: () => ({persistentSession: true}),
				resolveLaunch: ({prompt, root}) => ({command, args: ['run', '--', prompt], ` + members + `}),
			})}`
		if err := os.WriteFile(module, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	planWith("")
	p.run("adapter", "register", module)
	p.run(p.configure("fickle", agent)...)
	id := p.run("task", "create", "--agent", "dev", "--spec", "Work").Task.ID
	for members, want := range map[string]string{
		"command: process.execPath": "INVALID_ADAPTER_CONFIG", "cwd: root + '/..'": "UNSAFE_LAUNCH", "args: ['run']": "INITIAL_INPUT_MISMATCH",
	} {
		planWith(members)
		if reply := p.try("task", "dispatch", id); reply.Error.Code != want {
			t.Errorf("with %s: %+v", members, reply.Error)
		}
	}
	if started := p.run("session", "list").Sessions; len(started) > 0 {
		t.Errorf("a refused plan was started: %+v", started)
	}
	planWith("args: ['run', '--', 'Please: ' + prompt]")
	if reply := p.run("task", "dispatch", id, "--wait", "1m"); reply.Task.Status != task.Reviewing || len(reply.Warnings) != 1 {
		t.Errorf("with a warning: %+v, %q", reply.Task, reply.Warnings)
	}
}

func testDemoLeavesNothing(t *testing.T, binary string) {
	for command, want := range map[string]string{
		"demo": "task-1 is APPROVED", "demo mcp": "a broken server", "demo login": "a broken login", "demo board": "a broken board",
		"demo adapter": "8 compatible", "demo runtime": "release of c0ffee2 authorized",
	} {
		empty := testenv.TempDir(t)
		testenv.RemoveIfKilled(t, empty)
		demo := exec.Command(binary, strings.Fields(command)...)
		demo.Dir, demo.Env = empty, []string{"TMPDIR=" + empty, "TMP=" + empty}
		for name, value := range testenv.HomeVariables(empty) {
			demo.Env = append(demo.Env, name+"="+value)
		}
		out, err := demo.CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
		if left, _ := os.ReadDir(empty); len(left) > 0 {
			t.Errorf("%s left %v", command, left)
		}
	}
}
