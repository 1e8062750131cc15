package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/sys"
)

// runtime takes a task through its whole life with the real commands, in a
// temporary folder that is both the project and the user's home.
func (t Tour) runtime(ctx context.Context) (err error) {
	t.heading("task dispatch: a task on a fake agent, in a temporary project")
	// Some supervisors signal twice, and the second must not cut the cleaning up short.
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer release()
	root, err := sys.ScratchDir("dryfit-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.RemoveScratch(root)) }()
	d := runtimeScene{Tour: t, root: root}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		defer overrideVariable(name, d.root)()
	}
	defer func() { err = errors.Join(err, d.closeSessions()) }()
	d.play(ctx)
	return d.err
}

func overrideVariable(name, value string) (restore func()) {
	old, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, value) // it fails only for a malformed name
	if wasSet {
		return func() { _ = os.Setenv(name, old) }
	}
	return func() { _ = os.Unsetenv(name) }
}

// runtimeScene skips every step after its first error.
type runtimeScene struct {
	Tour
	root string
	err  error
}

func (d *runtimeScene) play(ctx context.Context) {
	const id, greeting = "task-1", "Thank you"
	manifest := d.writeManifest()
	run := func(args ...string) { d.run(ctx, 0, args) }
	out := d.Out
	if !d.inFull {
		d.Out = io.Discard
	}
	run("adapter", "register", manifest)
	run("setup", "configure", "--agent", "dev", "--adapter", "demo-cli")
	d.Out = out
	run("task", "create", "--agent", "dev", "--spec", "Add a --quiet flag")
	run("task", "dispatch", id, "--wait", "30s")
	if !d.inFull {
		run("task", "review", id, "--approve")
		return
	}
	run("task", "review", id, "--request-changes", "Document it too")
	run("task", "dispatch", id, "--wait", "30s")
	run("task", "review", id, "--approve")
	d.run(ctx, 1, []string{"task", "authorize-release", id, "--commit", "c0ffee1"})
	run("task", "authorize-release", id, "--commit", "c0ffee2")
	only := d.onlySession()
	run("session", "write", only, greeting)
	run("session", "read", only, "--until", greeting, "--timeout", "30s")
	run("session", "close", only)
	run("inspect")
	run("adapter", "remove", manifest)
}

func (d *runtimeScene) writeManifest() string {
	self, err := os.Executable()
	text, _ := json.Marshal(map[string]any{ // plain values always encode
		"contractVersion": 1, "id": "demo-cli", "command": self,
		"versionArgs": []string{AgentRole, "--version"},
		"session":     map[string]any{"args": []string{AgentRole}},
	})
	path := filepath.Join(d.root, "demo-cli.json")
	d.err = errors.Join(err, os.WriteFile(path, text, 0o600))
	return path
}

// run shows a command and what it prints, without the temporary folder's name.
func (d *runtimeScene) run(ctx context.Context, want int, args []string) {
	if d.err != nil {
		return
	}
	shorten := strings.NewReplacer(d.root+string(filepath.Separator), "")
	words := []string{"dryfit"}
	for _, arg := range args {
		arg = shorten.Replace(arg)
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	line := strings.Join(words, " ")
	fmt.Fprintln(d.Out, d.Style.Bold("$ "+line))
	if args[0] != "adapter" {
		args = append(args, "--root", d.root)
	}
	var output strings.Builder
	code := d.Dryfit(ctx, args, &output)
	for printed := range strings.Lines(shorten.Replace(output.String())) {
		if !strings.HasPrefix(printed, "Next: ") { // the demo takes the next step itself
			fmt.Fprintln(d.Out, strings.TrimRight("  "+printed, " \n"))
		}
	}
	fmt.Fprintln(d.Out)
	d.err = ctx.Err()
	if d.err == nil && code != want {
		d.err = fmt.Errorf("`%s` exited with %d, and should with %d", line, code, want)
	}
}

func (d *runtimeScene) onlySession() string {
	if d.err != nil {
		return ""
	}
	report, err := task.Inspect(d.root, "")
	if err == nil && len(report.Sessions) == 1 {
		return report.Sessions[0].ID
	}
	d.err = errors.Join(err, errors.New("both rounds should have gone to one session"))
	return ""
}

// closeSessions also runs after an interruption, so nothing cancels it.
func (d *runtimeScene) closeSessions() error {
	b, err := store.Open(d.root)
	if err != nil {
		return err
	}
	report, err := task.Inspect(d.root, "")
	for _, s := range report.Sessions {
		_, closeErr := session.Close(context.Background(), b, s.ID)
		err = errors.Join(err, closeErr)
	}
	return err
}
