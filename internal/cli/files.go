package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// outputFile is a file that a flag asks for, in one of the formats.
type outputFile struct{ format, path string }

// parseOutput reads a value of --output.
func parseOutput(cmd *cobra.Command, value string) (outputFile, error) {
	format, path, _ := strings.Cut(value, "=")
	format = strings.ToLower(format)
	if !slices.Contains(render.Formats(), format) {
		return outputFile{}, usageError(cmd, "--output takes FORMAT=PATH, with one of %s", strings.Join(render.Formats(), ", "))
	}
	return outputFile{format, path}, nil
}

// checkOutputPath refuses a path that cannot be written, or that is one of those taken.
func checkOutputPath(cmd *cobra.Command, flag, path string, taken []string) error {
	if path == "" || path == "-" {
		return usageError(cmd, "--%s needs the path of a file; --format chooses what is printed", flag)
	}
	if slices.ContainsFunc(taken, func(other string) bool { return other != "" && sameFile(path, other) }) {
		return usageError(cmd, "--%s would overwrite %s, which this command also uses", flag, path)
	}
	if err := sys.CheckWritable(path); err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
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

// writeFiles writes each file that it can.
func writeFiles(files []outputFile, run *result.Run) error {
	var failures []error
	for _, file := range files {
		fill := func(w io.Writer) error { return render.Write(w, file.format, run, render.Style{ForFile: true}) }
		failures = append(failures, sys.WriteFileWith(file.path, fill, 0o666))
	}
	return errors.Join(failures...)
}
