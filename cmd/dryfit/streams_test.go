//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASignalEndsAWaitForInput(t *testing.T) {
	for _, args := range []string{"--targets pipe", "--tools pipe", "--config pipe", "--ca-file pipe", "--pin pipe -- true"} {
		dir := t.TempDir()
		if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
			t.Fatal(err)
		}
		var stderr bytes.Buffer
		cmd := exec.Command("dryfit", strings.Fields("check mcp "+args)...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writer, err := os.OpenFile(filepath.Join(dir, "pipe"), os.O_WRONLY, 0) // returns once dryfit reads
		if err != nil {
			t.Fatal(err)
		}
		_ = errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait(), writer.Close())
		if code := cmd.ProcessState.ExitCode(); code != 1 || !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("%s: exit %d with %q", args, code, &stderr)
		}
	}
}

func TestAClosedStdoutFailsAndLeavesNothing(t *testing.T) {
	for _, args := range []string{"check adapter codex-cli --badge badge.svg", "demo", "demo --serve", "rules"} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		var stderr bytes.Buffer
		cmd := exec.Command("dryfit", strings.Fields(args)...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, &stderr
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir}
		_ = errors.Join(reader.Close(), cmd.Run(), writer.Close())
		left, _ := os.ReadDir(dir)
		if code := cmd.ProcessState.ExitCode(); code != 1 || len(left) > 0 || !strings.Contains(stderr.String(), "cannot write to stdout") {
			t.Errorf("%s: exit %d with %q, leaving %v", args, code, &stderr, left)
		}
	}
}
