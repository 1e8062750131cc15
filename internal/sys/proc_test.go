package sys_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/sys"
	"github.com/dryfit/dryfit/internal/testenv"
)

const roleVariable = "PROC_TEST_ROLE"

// TestMain lets the test binary play the programs that the tests start. Each
// prints the id of the process that the test is to watch, once it is ready.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	switch role {
	case "stubborn":
		signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
		fallthrough
	case "sleeper":
		fmt.Println(os.Getpid())
		time.Sleep(2 * time.Minute)
	case "parent", "daemon-parent":
		child := as("stubborn")
		child.Stdout = os.Stdout
		if role == "daemon-parent" {
			sys.Detach(child)
		}
		_ = child.Start()
		_, _ = io.Copy(io.Discard, os.Stdin)
		syscall.Exit(7)
	case "launcher":
		child := as("stubborn")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "checker":
		launcher := as("launcher")
		launcher.Stdout = os.Stdout
		if tree, err := sys.StartTree(launcher); err == nil {
			<-tree.Exited()
		}
	case "guard":
		_ = sys.Guard(func() (*os.Process, error) {
			child := as("daemon-parent")
			child.Stdin, child.Stdout = os.Stdin, os.Stdout
			err := child.Start()
			return child.Process, err
		})
	}
	syscall.Exit(0)
}

func as(role string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// start returns the tree, the id that it printed, and what closes its input.
func start(t *testing.T, cmd *exec.Cmd) (tree *sys.Tree, watched int, closeInput func()) {
	t.Helper()
	stdin, input, _ := os.Pipe()
	output, stdout, _ := os.Pipe()
	cmd.Stdin, cmd.Stdout = stdin, stdout
	tree, err := sys.StartTree(cmd)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = stdin.Close(), stdout.Close()
	t.Cleanup(func() {
		tree.Kill()
		_, _ = input.Close(), output.Close()
	})
	line, _, _ := bufio.NewReader(output).ReadLine()
	if watched, err = strconv.Atoi(string(line)); err != nil {
		t.Fatal(err)
	}
	return tree, watched, func() { _ = input.Close() }
}

func wantGone(t *testing.T, pid int) {
	t.Helper()
	testenv.Eventually(t, "the process is gone", func() bool { return !testenv.Alive(pid) })
}

func onlyOnLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux can trace a process that left its group")
	}
}

func TestStopAsksFirstAndThenKillsWhatIsLeft(t *testing.T) {
	tree, child, closeInput := start(t, as("parent"))
	tree.Stop(closeInput, time.Minute)
	if tree.ExitCode() != 7 || tree.Signal() != "" {
		t.Errorf("exit code %d, signal %q", tree.ExitCode(), tree.Signal())
	}
	wantGone(t, child)
}

func TestStopKillsAProgramThatIgnoresSignals(t *testing.T) {
	tree, pid, _ := start(t, as("stubborn"))
	tree.Stop(tree.Interrupt, 10*time.Millisecond)
	if testenv.Alive(pid) || runtime.GOOS != "windows" && tree.Signal() != "killed" {
		t.Errorf("alive %v, signal %q", testenv.Alive(pid), tree.Signal())
	}
}

func TestKillAfterTheProgramHasExited(t *testing.T) {
	tree, child, closeInput := start(t, as("parent"))
	closeInput()
	<-tree.Exited()
	tree.Kill()
	wantGone(t, child)
}

func TestKillReachesADaemon(t *testing.T) {
	onlyOnLinux(t)
	tree, daemon, _ := start(t, as("daemon-parent"))
	tree.Kill()
	wantGone(t, daemon)
}

func TestAServerBehindALauncherDiesWithAKilledChecker(t *testing.T) {
	onlyOnLinux(t)
	tree, server, _ := start(t, as("checker"))
	checker, _ := os.FindProcess(tree.PID())
	if err := checker.Kill(); err != nil {
		t.Fatal(err)
	}
	wantGone(t, server)
}

func TestGuardKillsAnOrphanedDaemon(t *testing.T) {
	onlyOnLinux(t)
	tree, daemon, closeInput := start(t, as("guard"))
	closeInput()
	<-tree.Exited()
	wantGone(t, daemon)
}

func TestKillSessionSparesAProcessWithoutTheMark(t *testing.T) {
	onlyOnLinux(t)
	for mark, want := range map[string]string{roleVariable + "=sleeper": "killed", roleVariable + "=sleep": "terminated"} {
		cmd := as("sleeper")
		sys.Detach(cmd)
		tree, pid, _ := start(t, cmd)
		sys.KillSession(pid, mark)
		if tree.Stop(nil, time.Minute); tree.Signal() != want {
			t.Errorf("with the mark %s it was %s, want %s", mark, tree.Signal(), want)
		}
	}
}

func TestStartReportsAMissingProgram(t *testing.T) {
	if _, err := sys.StartTree(exec.Command("./no-such-program")); err == nil {
		t.Error("no error")
	}
}
