package sys

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with data, whole or not at all, even if the
// process is killed. A new file gets perm less the umask; an existing one keeps
// its mode. A symbolic link stays a link. A device, a pipe, and a file that
// is already open, such as /dev/stdout or /dev/fd/3, are added to instead.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	fill := func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
	return WriteFileWith(path, fill, perm)
}

// WriteFileWith is [WriteFile] for the content that fill writes. If fill fails, no file is replaced.
func WriteFileWith(path string, fill func(io.Writer) error, perm fs.FileMode) error {
	if err := write(path, fill, perm); err != nil {
		return pathError("write", path, err)
	}
	return nil
}

// CheckWritable returns the error that [WriteFile] would, and leaves no trace.
func CheckWritable(path string) error {
	target, existing, err := destination(path)
	if err == nil && !isStream(path, existing) {
		var probe *os.File
		probe, err = createBeside(target, 0o600)
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return pathError("write", path, err)
	}
	return nil
}

func write(path string, fill func(io.Writer) error, perm fs.FileMode) (err error) {
	target, existing, err := destination(path)
	if err != nil {
		return err
	}
	if isStream(path, existing) {
		return appendTo(path, existing, fill)
	}
	temp, err := createBeside(target, perm)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = temp.Close()
			_ = os.Remove(temp.Name())
		}
	}()
	if existing != nil {
		_ = temp.Chmod(existing.Mode().Perm()) // some file systems have no modes
	}
	if err := fill(temp); err != nil {
		return err
	}
	if err := errors.Join(temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}

// destination returns the file that path stands for, and that file's
// description if it exists.
func destination(path string) (target string, existing fs.FileInfo, err error) {
	existing, err = os.Stat(path)
	switch {
	case path == "":
		return "", nil, errors.New("the path is empty")
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return "", nil, errors.New("its folder does not exist")
		}
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case existing.IsDir():
		return "", nil, errors.New("it is a folder")
	case isStream(path, existing):
		return path, existing, nil
	case existing.Mode().Perm()&0o222 == 0:
		return "", nil, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, existing, err
}

func isStream(path string, info fs.FileInfo) bool {
	if info == nil {
		return false
	}
	folder := filepath.Dir(path)
	return !info.Mode().IsRegular() || standardStream(info) != nil || folder == "/dev/fd" || folder == "/proc/self/fd"
}

// standardStream returns stdout or stderr if it leads to the file. Opened again,
// a file would have a second position to write at, and a socket would fail.
func standardStream(info fs.FileInfo) *os.File {
	if !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSocket {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(open, info) {
			return stream
		}
	}
	return nil
}

func appendTo(path string, info fs.FileInfo, fill func(io.Writer) error) error {
	if stream := standardStream(info); stream != nil {
		return fill(stream)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func createBeside(target string, perm fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), ".dryfit-"+rand.Text()[:12]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}
