package userfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data, whole or not at all, even if the
// process is killed. A new file gets perm less the umask; an existing one keeps
// its mode. A symbolic link stays a link. A device or pipe, such as
// /dev/stdout, cannot be replaced and is written to.
func Write(path string, data []byte, perm fs.FileMode) error {
	if err := write(path, data, perm); err != nil {
		return pathError("write", path, err)
	}
	return nil
}

// CheckWritable returns the error that [Write] would, and leaves no trace.
func CheckWritable(path string) error {
	target, existing, err := destination(path)
	if err == nil && !isStream(existing) {
		var probe *os.File
		if probe, err = createBeside(target, 0o600); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return pathError("write", path, err)
	}
	return nil
}

func write(path string, data []byte, perm fs.FileMode) (err error) {
	target, existing, err := destination(path)
	if err != nil {
		return err
	}
	if isStream(existing) {
		return os.WriteFile(path, data, perm)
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
	if _, err := temp.Write(data); err != nil {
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
	case isStream(existing):
		return path, existing, nil
	case existing.Mode().Perm()&0o222 == 0:
		return "", nil, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, existing, err
}

func isStream(info fs.FileInfo) bool { return info != nil && !info.Mode().IsRegular() }

func createBeside(target string, perm fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), ".dryfit-"+rand.Text()[:12]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}
