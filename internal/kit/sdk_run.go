package kit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// versionLimit is how long Node.js may take to print its version.
	versionLimit = time.Minute
	// helperLimit is how long helpers get to remove their fixtures after the script.
	helperLimit = 5 * time.Second
	helperPoll  = 5 * time.Millisecond
)

var errNode = errors.New("running a JavaScript file needs Node.js 18.19, 20.6 or later")

// Script is a JavaScript file to run with the SDK.
type Script struct {
	// Path is absolute.
	Path           string
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals are passed on to the script, which decides whether to end.
	Signals <-chan os.Signal
}

// Run runs the script on the Node.js on PATH, and returns its exit code: as in a
// shell, 128 plus the number of a signal that ended it. ctx bounds only the start.
func (s Script) Run(ctx context.Context) (int, error) {
	node, err := findNode(ctx)
	if err != nil {
		return 0, err
	}
	// Real files, unlike a host's data: URLs, keep a stack trace readable.
	dir, err := sys.ScratchDir("dryfit-sdk-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = sys.RemoveScratch(dir) }()
	start, lock, err := installSDK(dir)
	if err != nil {
		return 0, fmt.Errorf("the SDK cannot be written to the temporary folder: %w", err)
	}
	defer awaitHelpers(lock)

	cmd := exec.Command(node.Path, slices.Concat(node.Prefix, []string{"--import", start, s.Path}, s.Args)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Stdin, s.Stdout, s.Stderr
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("%w, and %s does not start: %w", errNode, node.Path, err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case signal := <-s.Signals:
			_ = cmd.Process.Signal(signal) // on Windows the console has sent it already
		case err := <-ended:
			if cmd.ProcessState == nil {
				return 0, err
			}
			return exitCode(cmd.ProcessState), nil
		}
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// findNode returns a Node.js that can register module hooks before a script runs.
func findNode(ctx context.Context) (sys.Program, error) {
	node, err := sys.ResolveProgram("node", "")
	if err != nil {
		return node, fmt.Errorf("%w, and no usable node is on PATH", errNode)
	}
	run, _ := sys.RunProgram(ctx, exec.Command(node.Path, append(node.Prefix, "--version")...), versionLimit, 64)
	if ctx.Err() != nil {
		return node, ctx.Err()
	}
	var major, minor int
	if _, err := fmt.Sscanf(run.Stdout, "v%d.%d", &major, &minor); err != nil {
		return node, fmt.Errorf("%w, and %s did not print its version within the limit of %s", errNode, node.Path, versionLimit)
	}
	recent18 := major == 18 && minor >= 19
	recent20 := major == 20 && minor >= 6
	if !recent18 && !recent20 && major <= 20 {
		return node, fmt.Errorf("%w, and %s is version %d.%d; put a newer one first on PATH", errNode, node.Path, major, minor)
	}
	return node, nil
}

// installSDK writes the SDK into dir. It returns the URL to import first, and the lock
// file that each helper holds.
func installSDK(dir string) (start, lock string, err error) {
	lock = filepath.Join(dir, "helpers.lock")
	files, err := sdkSources("", lock)
	if err != nil {
		return "", "", err
	}
	files[filepath.Base(lock)] = nil
	for name, source := range files {
		if err := os.WriteFile(filepath.Join(dir, name), source, 0o600); err != nil {
			return "", "", err
		}
	}
	path := filepath.ToSlash(filepath.Join(dir, "start.mjs"))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
	return address.String(), lock, nil
}

// awaitHelpers waits until every helper has cleaned up and let go of the lock.
func awaitHelpers(lockFile string) {
	ctx, cancel := context.WithTimeout(context.Background(), helperLimit)
	defer cancel()
	lock := flock.New(lockFile)
	_, _ = lock.TryLockContext(ctx, helperPoll) // a helper that is late still cleans up
	_ = lock.Unlock()
}
