package cli

import (
	"io"
	"os"
)

// watchedWriter remembers the first write that failed, so that no command can
// succeed with its output lost.
type watchedWriter struct {
	out io.Writer
	err error
	// onFailure stops the command, which then cleans up as after a signal.
	onFailure func()
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.out.Write(data)
	if err != nil {
		w.err = err
		w.onFailure()
	}
	return n, err
}

// fileBehind returns the file that w writes to, or nil.
func fileBehind(w io.Writer) *os.File {
	if watched, ok := w.(*watchedWriter); ok {
		w = watched.out
	}
	file, _ := w.(*os.File)
	return file
}
