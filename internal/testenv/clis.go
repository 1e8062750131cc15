package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// CLI returns the path of a real agent CLI, such as "codex", in the folder that
// .ci/install-clis fills and DRYFIT_TEST_CLIS names. Such tests are opt-in: without
// the variable they skip, in CI too. The folder comes first on PATH, for its Node.js.
func CLI(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("DRYFIT_TEST_CLIS")
	if dir == "" {
		tb.Skip("opt-in: run .ci/install-clis, and set DRYFIT_TEST_CLIS to the folder that it prints")
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(dir) {
		tb.Fatalf("DRYFIT_TEST_CLIS must be the absolute path of a folder that holds %s", name)
	}
	tb.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return path
}
