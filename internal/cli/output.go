package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys/userfile"
)

// outputFlags are the flags that every check command has.
type outputFlags struct {
	format, report, badge, failOn string
	// policy is registered only by the checks that take one.
	policy policyFlags
}

func (f *outputFlags) register(cmd *cobra.Command) {
	choiceFlag(cmd, cmd.Flags(), &f.format, "format", "what to print", render.Formats()...)
	choiceFlag(cmd, cmd.Flags(), &f.failOn, "fail-on", "the best outcome that exits non-zero", string(check.ReviewNeeded), string(check.Incompatible))
	cmd.Flags().StringVar(&f.report, "report", "", "write the JSON report to `PATH`")
	cmd.Flags().StringVar(&f.badge, "badge", "", "write an SVG badge to `PATH`, if the outcome is compatible")
}

// prepare refuses, before any check starts, an output path that cannot be
// written or that would replace the other output or one of the input files.
func (f *outputFlags) prepare(cmd *cobra.Command, inputs ...string) error {
	taken := append(inputs, f.policy.path)
	for _, output := range [][2]string{{"report", f.report}, {"badge", f.badge}} {
		flag, path := output[0], output[1]
		if !cmd.Flags().Changed(flag) {
			continue
		}
		if path == "" || path == "-" {
			return usageError(cmd, "--%s needs the path of a file; --format json prints the report", flag)
		}
		for _, other := range taken {
			if other != "" && sameFile(path, other) {
				return usageError(cmd, "--%s would overwrite %s, which this command also uses", flag, path)
			}
		}
		if err := userfile.CheckWritable(path); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
		taken = append(taken, path)
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	if errA == nil || errB == nil || filepath.Base(a) != filepath.Base(b) {
		return false
	}
	// Neither exists yet, so their folders decide.
	infoA, errA = os.Stat(filepath.Dir(a))
	infoB, errB = os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// newRun returns a run with the flags' policy, and the context that makes a checker fill it.
func (f *outputFlags) newRun(cmd *cobra.Command) (context.Context, *result.Run) {
	run := &result.Run{Policy: result.Policy{FailOn: check.Outcome(f.failOn)}}
	f.policy.applyTo(cmd, &run.Policy)
	return result.Into(cmd.Context(), run), run
}

// publish prints a run, writes the files that the flags name, and sets the exit
// code. checkErr is the checker's error, which may come with a run or without.
func (a *app) publish(f outputFlags, run *result.Run, checkErr error) error {
	if len(run.Targets) == 0 {
		return checkErr
	}
	if run.Interrupted {
		return errors.Join(render.Write(a.stdout, f.format, run, a.style()), fmt.Errorf("%w; no file was written", errInterrupted))
	}
	if run.CheckedNothing() && !run.Fails() {
		checkErr = errors.Join(checkErr, errors.New("nothing was checked, because every target was skipped"))
	}
	if checkErr == nil {
		checkErr = a.recordWaivers(f.policy, run)
	}
	err := errors.Join(checkErr, writeReport(f.report, run), render.Write(a.stdout, f.format, run, a.style()))
	if err != nil {
		return err
	}
	a.exit = exitCodeOf(run)
	return a.writeBadge(f.badge, run) // last, since it vouches for all of the above
}

func exitCodeOf(run *result.Run) int {
	switch {
	case !run.Fails():
		return exitOK
	case run.Outcome == check.ReviewNeeded:
		return exitReviewNeeded
	}
	return exitIncompatible
}

func writeReport(path string, run *result.Run) error {
	if path == "" {
		return nil
	}
	var report bytes.Buffer
	if err := render.Write(&report, "json", run, render.Style{}); err != nil {
		return err
	}
	return userfile.Write(path, report.Bytes(), 0o666)
}

func (a *app) writeBadge(path string, run *result.Run) error {
	if path == "" {
		return nil
	}
	if run.Outcome != check.Compatible {
		fmt.Fprintln(a.stderr, "No badge was written, because the outcome is not compatible. An existing one is left as it is.")
		return nil
	}
	return userfile.Write(path, render.Badge(run), 0o666)
}
