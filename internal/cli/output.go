package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// outputFlags are the flags that every check command has.
type outputFlags struct {
	format, report, badge, failOn string
	outputs                       []string
	// files are those of --report and --output, once prepare has checked them.
	files []outputFile
	// policy is registered only by the checks that take one.
	policy policyFlags
}

func (f *outputFlags) register(cmd *cobra.Command) {
	choiceFlag(cmd, cmd.Flags(), &f.format, "format", "what to print", render.Formats()...)
	choiceFlag(cmd, cmd.Flags(), &f.failOn, "fail-on", "exit non-zero on this outcome or a worse one", result.FailingOutcomes()...)
	cmd.Flags().StringVar(&f.report, "report", "", "write the JSON report to `PATH`")
	cmd.Flags().StringArrayVar(&f.outputs, "output", nil, "also write `FORMAT=PATH`, such as html=report.html; repeat it for more")
	cmd.Flags().StringVar(&f.badge, "badge", "", "write an SVG badge to `PATH`, if the outcome is compatible")
}

// prepare checks the path of every file that the command's flags make it write.
// inputs are all other files that it reads.
func (f *outputFlags) prepare(cmd *cobra.Command, inputs ...string) error {
	flags := cmd.Flags()
	var outputs []output
	for _, kept := range [][2]string{{"pin", "update-pin"}, {"policy", "update-waivers"}} {
		// A command that lacks one of these flags gets the zero value.
		path, _ := flags.GetString(kept[0])
		if isUpdated, _ := flags.GetBool(kept[1]); isUpdated && path != "" {
			outputs = append(outputs, output{kept[0], path})
		} else {
			inputs = append(inputs, path)
		}
	}
	for _, flag := range []string{"save-tools", "report", "badge"} {
		if path, _ := flags.GetString(flag); flags.Changed(flag) {
			outputs = append(outputs, output{flag, path})
		}
	}
	if flags.Changed("report") {
		f.files = append(f.files, outputFile{"json", f.report})
	}
	for _, value := range f.outputs {
		file, err := parseOutput(cmd, value)
		if err != nil {
			return err
		}
		f.files, outputs = append(f.files, file), append(outputs, output{"output", file.path})
	}
	return checkOutputs(cmd, inputs, outputs...)
}

// newRun returns a run with the flags' policy.
func (f *outputFlags) newRun(cmd *cobra.Command) *result.Run {
	run := &result.Run{Policy: result.Policy{FailOn: check.Outcome(f.failOn)}}
	f.policy.applyTo(cmd, &run.Policy)
	pinFile, _ := cmd.Flags().GetString("pin") // only the MCP check has one
	run.Files = []string{pinFile, f.policy.path}
	run.WantsToolFacts = f.format == "html" || slices.ContainsFunc(f.files, func(file outputFile) bool { return file.format == "html" })
	return run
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
	err := errors.Join(checkErr, writeFiles(f.files, run), render.Write(a.stdout, f.format, run, a.style()))
	switch {
	case !f.policy.updateWaivers:
	case err != nil:
		err = errors.Join(err, fmt.Errorf("no waiver was added to %s", f.policy.path))
	default:
		err = a.recordWaivers(f.policy, run)
	}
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

func (a *app) writeBadge(path string, run *result.Run) error {
	if path == "" {
		return nil
	}
	if run.Outcome != check.Compatible {
		fmt.Fprintln(a.stderr, "No badge was written, because the outcome is not compatible. An existing one is left as it is.")
		return nil
	}
	return sys.WriteFile(path, render.Badge(run), 0o666)
}
