package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestAdapterScripts(t *testing.T) { runScripts(t, "adapter", nil) }

// adapterSandbox gives the test an empty home and an empty current folder.
func adapterSandbox(t *testing.T) {
	t.Helper()
	testenv.IsolateHome(t)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Chdir(testenv.TempDir(t))
}

func mustRunAdapterCommand(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command("dryfit", args...).CombinedOutput(); err != nil {
		t.Fatalf("dryfit %q: %v\n%s", args, err, output)
	}
}

func TestAdapterStartersAndExamplesPass(t *testing.T) {
	testenv.Program(t, "node")
	examples := filepath.Join(testenv.Root(t), "examples")
	adapterSandbox(t)
	starters := []string{"a.json", "b.mjs", "c.js", "d.cjs"}
	for _, name := range starters {
		mustRunAdapterCommand(t, "adapter", "init", name)
	}
	mustRunAdapterCommand(t, append([]string{"check", "adapter", "--strict",
		filepath.Join(examples, "manifest", "example.json"), filepath.Join(examples, "javascript", "example.mjs")}, starters...)...)
}

func TestKilledRegisterLeavesAWholeFile(t *testing.T) {
	adapterSandbox(t)
	mustRunAdapterCommand(t, "adapter", "init", "first.json")
	started := time.Now()
	mustRunAdapterCommand(t, "adapter", "register", "first.json")
	whole, registered := time.Since(started), 1
	starter, _ := os.ReadFile("first.json")
	const rounds = 40
	for i := range rounds {
		id := fmt.Sprint("cli-", i)
		if err := os.WriteFile(id+".json", []byte(strings.ReplaceAll(string(starter), "first", id)), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("dryfit", "adapter", "register", id+".json")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole * 3 / 2 * time.Duration(i) / rounds) // spreads the kills over a whole run
		_, _ = cmd.Process.Kill(), cmd.Wait()
		config, err := kit.ReadConfig()
		if err != nil || len(config.Adapters) != registered && len(config.Adapters) != registered+1 {
			t.Fatalf("after %d registrations and a kill: %+v, %v", registered, config, err)
		}
		registered = len(config.Adapters)
	}
	mustRunAdapterCommand(t, "adapter", "remove", "first.json") // no lock was left held
}

func TestInterruptedAdapterCheckLeavesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C on Windows")
	}
	testenv.Program(t, "node")
	adapterSandbox(t)
	temp := t.TempDir()
	if err := os.WriteFile("hang.cjs", []byte(`module.exports = {
		contractVersion: 1, id: 'hang', capabilities: { detection: false, configuration: false, oneShotLaunch: true, persistentSession: false },
		create() { require('fs').writeFileSync('pid', process.pid + ' '); for (;;); } };`), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "dryfit", "check", "adapter", "hang.cjs", "--timeout", "1h", "--report", "report.json")
	cmd.Env = append(os.Environ(), "TMPDIR="+temp)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	testenv.Eventually(t, "the adapter hangs", func() bool {
		text, _ := os.ReadFile("pid")
		_, err := fmt.Sscan(string(text), &pid)
		return err == nil
	})
	_, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait()
	left, _ := os.ReadDir(temp)
	if _, err := os.Stat("report.json"); err == nil || len(left) > 0 || testenv.Alive(pid) || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("exit code %d, left %v, Node.js alive: %t, report: %v", cmd.ProcessState.ExitCode(), left, testenv.Alive(pid), err)
	}
}
