//go:build unix

package kit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSlowNodeIsNotCalledOld(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\nwhile read -r line; do :; done\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	usual := startLimit
	t.Cleanup(func() { startLimit = usual })
	startLimit = 50 * time.Millisecond

	_, err := startModule(t.Context(), filepath.Join(dir, "adapter.mjs"), usersEnvironment(), 0)
	if !errors.Is(err, ErrNode) || !strings.Contains(err.Error(), "limit of 50ms") || strings.Contains(err.Error(), "or later") {
		t.Errorf("got %v", err)
	}
}
