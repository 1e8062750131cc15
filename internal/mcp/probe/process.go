package probe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys/executable"
	"github.com/dryfit/dryfit/internal/sys/proc"
)

const (
	// exitGrace is how long a server has to leave after its input is closed, and
	// again after a termination signal.
	exitGrace = 500 * time.Millisecond
	// orphanWait is how long a child of an ended server may keep its stdout open.
	orphanWait = time.Second
)

// Command starts a stdio server.
type Command struct {
	Program string
	Args    []string
	// Env is added to the inherited environment, from which Unset takes variables.
	Env, Unset []string
	// CleanEnv means that nothing is inherited, so Env is the whole environment.
	CleanEnv bool
	Dir      string
}

// environment returns all the variables of the server. It is never nil, which
// package exec would take for "inherit".
func (c Command) environment() []string {
	env := []string{}
	if !c.CleanEnv {
		env = (&exec.Cmd{Dir: c.Dir}).Environ()
	}
	return executable.Without(append(env, c.Env...), c.Unset)
}

// server is a started Command, as an [wire.Process].
type server struct {
	tree    *proc.Piped
	stopped chan struct{}
}

func startServer(command Command) (*server, error) {
	// Stderr stays nil, the null device: it never fills, and nothing is stored.
	cmd := exec.Command(command.Program, command.Args...)
	cmd.Dir = command.Dir
	cmd.Env = command.environment()
	tree, err := proc.StartPiped(cmd)
	if errors.Is(err, syscall.EMFILE) { // our shortage, and no fault of the server
		return nil, fmt.Errorf("cannot start a server: %w; lower --jobs", syscall.EMFILE)
	}
	if err != nil {
		return nil, &wire.Fault{Finding: ruleCommand.At(check.Text{}, "%s", whyNotStarted(command, err))}
	}
	s := &server{tree, make(chan struct{})}
	go func() {
		<-tree.Exited()
		select {
		case <-s.stopped:
		case <-time.After(orphanWait):
			tree.Kill()
		}
	}()
	return s, nil
}

// whyNotStarted words an error of exec without the paths that it holds.
func whyNotStarted(command Command, err error) check.Text {
	if info, statErr := os.Stat(command.Dir); command.Dir != "" && (statErr != nil || !info.IsDir()) {
		return check.Textf("the command's working folder does not exist")
	}
	_, statErr := os.Stat(command.Program)
	switch missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist); {
	case missing && statErr != nil && strings.Contains(command.Program, " "):
		return check.Textf("the command was not found, and it holds a space: give each argument as a word of its own")
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return check.Textf("the command was not found on PATH")
	case missing && statErr == nil:
		return check.Textf("the interpreter that the command's first line names was not found")
	case missing:
		return check.Textf("the command was not found")
	case errors.Is(err, fs.ErrPermission):
		return check.Textf("the command is not executable: permission denied")
	}
	return check.Textf("the command is not a program that this system can start")
}

func (s *server) Read(p []byte) (int, error)  { return s.tree.Stdout.Read(p) }
func (s *server) Write(p []byte) (int, error) { return s.tree.Stdin.Write(p) }

func (s *server) Ending() check.Text {
	select {
	case <-s.tree.Exited():
	case <-time.After(exitGrace):
		return check.Textf("closed its stdout")
	}
	if signal := s.tree.Signal(); signal != "" {
		return check.Textf("was ended by a signal (%s)", signal)
	}
	return check.Textf("exited with code %d", s.tree.ExitCode())
}

func (s *server) Stop() (clean bool) {
	s.tree.Stop(func() { _ = s.tree.Stdin.Close() }, exitGrace)
	return s.tree.ExitCode() == 0
}

func (s *server) Close() error {
	close(s.stopped)
	_ = s.tree.Stdin.Close() // Stop has, unless the tree was killed before
	return s.tree.Stdout.Close()
}
