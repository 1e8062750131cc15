package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// output is a path that a flag makes the command write to.
type output struct{ flag, path string }

// checkOutputs refuses, before anything is written, an output that cannot be written or that
// names one of the inputs or another output. An input need not exist, and may be empty.
func checkOutputs(cmd *cobra.Command, inputs []string, outputs ...output) error {
	const inUse = "--%s would overwrite %s, which this command also uses"
	var places []place
	for _, out := range outputs {
		if out.path == "" || out.path == "-" {
			const needsPath = "--%s needs the path of a file; --format chooses what is printed"
			return usageError(cmd, needsPath, out.flag)
		}
		destination := placeOf(out.path)
		if slices.ContainsFunc(places, destination.isSame) {
			return usageError(cmd, inUse, out.flag, out.path)
		}
		if err := sys.CheckWritable(out.path); err != nil {
			return fmt.Errorf("--%s: %w", out.flag, err)
		}
		places = append(places, destination)
	}
	if places == nil {
		return nil
	}
	for _, path := range inputs {
		if i := slices.IndexFunc(places, placeOf(path).isSame); i >= 0 {
			return usageError(cmd, inUse, outputs[i].flag, outputs[i].path)
		}
	}
	return nil
}

// place is a file whatever path leads to it: the file itself or, until it exists, a name in
// a folder. A device or a pipe has the zero place, since writing to it replaces nothing.
type place struct {
	info fs.FileInfo
	name string
}

func placeOf(path string) place {
	info, err := os.Stat(path)
	switch target, _ := os.Readlink(path); {
	case target != "" && errors.Is(err, fs.ErrNotExist): // writing follows the link
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		return placeOf(target)
	case err != nil && path != "":
		folder, _ := os.Stat(filepath.Dir(path))
		return place{folder, filepath.Base(path)}
	case err == nil && info.Mode().IsRegular():
		return place{info: info}
	}
	return place{}
}

func (p place) isSame(other place) bool {
	return p.name == other.name && os.SameFile(p.info, other.info)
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
