//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASignalEndsAWaitForASpecification(t *testing.T) {
	p := newRuntimeProject(t, "dryfit")
	pipe := filepath.Join(p.root, "pipe")
	var reply strings.Builder
	cmd := p.command(t.Context(), "task", "create", "--agent", "dev", "--spec-file", pipe)
	cmd.Stdout = &reply
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), cmd.Start()); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once dryfit reads
	if err != nil {
		t.Fatal(err)
	}
	_ = errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait(), writer.Close())
	if code := cmd.ProcessState.ExitCode(); code != 1 || !strings.Contains(reply.String(), "interrupted") {
		t.Errorf("exit %d with %q", code, &reply)
	}
}
