//go:build unix

package kit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/result"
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
	if !result.HasCode(err, result.NodeUnavailable) || !strings.Contains(err.Error(), "limit of 50ms") || strings.Contains(err.Error(), "or later") {
		t.Errorf("got %v", err)
	}
}
