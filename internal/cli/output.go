package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/sys/userfile"
	"github.com/dryfit/dryfit/internal/version"
)

// outputFlags are the flags that every check command has.
type outputFlags struct {
	format, report, badge string
}

func (f *outputFlags) register(cmd *cobra.Command) {
	choiceFlag(cmd, cmd.Flags(), &f.format, "format", "what to print", "text", "json", "junit", "sarif", "markdown")
	cmd.Flags().StringVar(&f.report, "report", "", "write the JSON report to `PATH`")
	cmd.Flags().StringVar(&f.badge, "badge", "", "write an SVG badge to `PATH`, if the outcome is compatible")
}

// prepare refuses, before any check starts, an output path that cannot be
// written or that would replace the other output or one of the input files.
func (f *outputFlags) prepare(cmd *cobra.Command, inputs ...string) error {
	taken := inputs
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

// result is a finished check, ready to be shown.
type result struct {
	// report is the value of the JSON report.
	report any
	// document is the same result, for the other formats. publish fills in its
	// Version and Rules.
	document render.Document
	badge    render.Badge
	// checkedAt dates the badge.
	checkedAt time.Time
}

// publish writes the files that the flags name, prints the result, and sets the
// exit code. An interrupted run is printed, but leaves no file.
func (a *app) publish(f outputFlags, r result) error {
	if r.document.Interrupted {
		return errors.Join(a.print(f.format, r), fmt.Errorf("%w; no file was written", errInterrupted))
	}
	// Files come first: a reader that closes stdout early ends this process.
	if err := errors.Join(writeFiles(f, r), a.print(f.format, r)); err != nil {
		return err
	}
	if f.badge != "" && r.document.Outcome != check.Compatible {
		fmt.Fprintln(a.stderr, "No badge was written, because the outcome is not compatible. An existing one is left as it is.")
	}
	a.exit = exitCodeOf(r.document.Outcome)
	return nil
}

func exitCodeOf(outcome check.Outcome) int {
	switch outcome {
	case check.Compatible:
		return exitOK
	case check.ReviewNeeded:
		return exitReviewNeeded
	case check.Incompatible:
		return exitIncompatible
	}
	return exitError
}

func (a *app) print(format string, r result) error {
	r.document.Version = version.String()
	switch format {
	case "json":
		return render.JSON(a.stdout, r.report)
	case "junit":
		return render.JUnit(a.stdout, r.document)
	case "sarif":
		r.document.Rules = catalogue()
		return render.SARIF(a.stdout, r.document)
	case "markdown":
		return render.Markdown(a.stdout, r.document)
	}
	return render.Text(a.stdout, r.document, a.style())
}

func writeFiles(f outputFlags, r result) error {
	if f.report != "" {
		var report bytes.Buffer
		if err := render.JSON(&report, r.report); err != nil {
			return err
		}
		if err := userfile.Write(f.report, report.Bytes(), 0o666); err != nil {
			return err
		}
	}
	if f.badge == "" || r.document.Outcome != check.Compatible {
		return nil
	}
	return userfile.Write(f.badge, r.badge.SVG(r.checkedAt), 0o666)
}
