package rehearsal

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// DefaultLimit is how long a CLI may run, unless the caller says otherwise.
	DefaultLimit = 60 * time.Second
	// MaxOutput is how much a CLI may print before it is ended.
	MaxOutput = 16 << 20

	keptOutput = 64 << 10
)

// End is the reason why a run is over.
type End int

// The ways in which a run ends. In all but the first, the CLI was killed.
const (
	Exited   End = iota // by itself
	Enough              // Options.Until was satisfied
	TimedOut            // at the limit on time
	Flooded             // at the limit on output
)

// Options bound a run.
type Options struct {
	// Limit is the longest that the CLI may run, or 0 for [DefaultLimit].
	Limit time.Duration
	// Until, if set, is called as requests arrive. Once it returns true, the CLI is ended.
	Until func([]ModelRequest) bool
	// Grace is how long the CLI then has to exit by itself.
	Grace time.Duration
}

// Result is how a run went. What the CLI sent is in the stage's Model.
type Result struct {
	End End
	// ExitCode is set if the CLI has exited. It is -1 after a signal.
	ExitCode int
	// Output is the end of stdout and stderr together. It is the CLI's own text,
	// which belongs on the console, redacted, and in no report.
	Output string
}

// Lines returns the lines of the output that are not blank, redacted and without colours.
func (r Result) Lines() []string {
	sequences := regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*)`)
	var lines []string
	for line := range strings.Lines(check.Redact(sequences.ReplaceAllString(r.Output, ""))) {
		if line := strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Run runs a command from [Stage.Command], whose Stdin the caller may have set. An
// error means that it did not start, or that ctx has ended.
func (s *Stage) Run(ctx context.Context, cmd *exec.Cmd, options Options) (Result, error) {
	output := newTail()
	cmd.Stdout, cmd.Stderr = output, output
	tree, err := sys.StartProgram(cmd)
	if err != nil {
		return Result{}, fmt.Errorf("the CLI does not start: %w", err)
	}
	end, err := s.await(ctx, options, tree.Exited(), output.flooded)
	if end == Enough {
		select {
		case <-tree.Exited():
		case <-ctx.Done():
		case <-time.After(options.Grace):
		}
	}
	tree.Kill()
	result := Result{End: end, Output: output.String()}
	if end == Exited {
		result.ExitCode = tree.ExitCode()
	}
	return result, err
}

// await waits for the first thing that ends a run.
func (s *Stage) await(ctx context.Context, options Options, exited, flooded <-chan struct{}) (End, error) {
	deadline := time.After(cmp.Or(options.Limit, DefaultLimit))
	for {
		select {
		case <-exited:
			return Exited, nil
		case <-flooded:
			return Flooded, nil
		case <-deadline:
			return TimedOut, nil
		case <-ctx.Done():
			return TimedOut, ctx.Err()
		case <-s.Model.Changed():
			if options.Until != nil && options.Until(s.Model.Requests()) {
				return Enough, nil
			}
		}
	}
}

// tail is a writer that keeps the end of what it gets, and tells when that is too much.
type tail struct {
	flooded chan struct{}

	mu    sync.Mutex
	kept  []byte
	total int
}

func newTail() *tail { return &tail{flooded: make(chan struct{})} }

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.total <= MaxOutput && t.total+len(data) > MaxOutput {
		close(t.flooded)
	}
	t.total += len(data)
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-keptOutput):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
