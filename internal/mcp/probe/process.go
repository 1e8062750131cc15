package probe

import (
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// exitPatience is how long the TypeScript SDK's client waits for a server to
	// leave after its input is closed.
	exitPatience = 2 * time.Second
	// exitGrace is the last wait before a termination signal, and the wait after it.
	exitGrace = 500 * time.Millisecond
	// orphanWait is how long a child of an ended server may keep its stdout open.
	orphanWait = time.Second
)

// server is a started Command, as a [wire.Process].
type server struct {
	tree    *sys.Piped
	stderr  *stderrTail
	stopped chan struct{}
	// count is that of [Options], or nil.
	count func(bytes int) error
	// awaitExit makes Stop find out whether the server has outlived its input.
	awaitExit, outlived bool
}

func startServer(command Command) (*server, error) {
	s, err := spawn(command)
	if errors.Is(err, syscall.EMFILE) { // our shortage, and no fault of the server
		return nil, fmt.Errorf("cannot start a server: %w; lower the number of jobs", syscall.EMFILE)
	}
	if err != nil {
		return nil, wire.NewFault("", ruleCommand.At(check.Text{}, "%s", command.whyNotStarted(err)))
	}
	go func() {
		<-s.tree.Exited()
		select {
		case <-s.stopped:
		case <-time.After(orphanWait):
			s.tree.Kill()
		}
	}()
	return s, nil
}

func spawn(command Command) (*server, error) {
	cmd, err := command.prepare()
	if err != nil {
		return nil, err
	}
	stderr, childEnd, err := newStderrTail()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	cmd.Stderr = childEnd
	tree, err := sys.StartPiped(cmd)
	if err != nil {
		return nil, err // the tail ends by itself, as childEnd closes
	}
	return &server{tree: tree, stderr: stderr, stopped: make(chan struct{})}, nil
}

func (s *server) Read(p []byte) (int, error) {
	n, err := s.tree.Stdout.Read(p)
	if s.count != nil && s.count(n) != nil {
		_, _ = io.Copy(io.Discard, s.tree.Stdout) // a server that is blocked in a write could not leave by itself
		return 0, io.EOF
	}
	return n, err
}

func (s *server) Write(p []byte) (int, error) { return s.tree.Stdin.Write(p) }

func (s *server) exitsWithin(limit time.Duration) bool {
	select {
	case <-s.tree.Exited():
		return true
	case <-time.After(limit):
		return false
	}
}

func (s *server) Ending() check.Text {
	if !s.exitsWithin(exitGrace) {
		return check.Textf("closed its stdout")
	}
	if signal := s.tree.Signal(); signal != "" {
		return check.Textf("was ended by a signal (%s)", signal)
	}
	return check.Textf("exited with code %d", s.tree.ExitCode())
}

func (s *server) Explain(finding check.Finding) check.Finding {
	causes := causesOfSilence()
	if finding.Rule == wire.RuleExited.ID {
		causes = causesOfExit()
		s.stderr.awaitEnd()
	}
	return withCause(finding, causes, s.stderr.lastLines())
}

func (s *server) Stop() (clean bool) {
	s.tree.Stop(func() {
		_ = s.tree.Stdin.Close()
		s.outlived = s.awaitExit && !s.exitsWithin(exitPatience)
	}, exitGrace)
	return s.tree.ExitCode() == 0
}

func (s *server) Close() error {
	close(s.stopped)
	_ = s.tree.Stdin.Close() // Stop has, unless the tree was killed before
	s.stderr.close()
	return s.tree.Stdout.Close()
}
