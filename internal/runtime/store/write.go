package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
)

// writeTo is replaced by tests, to fill the disk.
var writeTo = (*os.File).Write

// RequireRoom fails unless the disk can take that many transactions, whose largest
// record has size bytes. A command with several steps calls it before the first,
// so that a full disk does not stop it halfway.
func (b *Bus) RequireRoom(transactions, size int) error {
	const filesEach, smallFile = 4, 8 << 10
	folder := b.dir
	if !b.Exists() {
		folder = b.root
	}
	// A record is on the disk twice while it is stored.
	data := make([]byte, smallFile+2*size)
	for range transactions * filesEach {
		probe, err := os.CreateTemp(folder, ".dryfit-*.tmp")
		if err != nil {
			return ioError(err)
		}
		// Without a name it holds its room and cannot be left behind. Windows removes no open file.
		if os.Remove(probe.Name()) != nil {
			defer os.Remove(probe.Name())
		}
		defer probe.Close()
		if _, err := writeTo(probe, data); err != nil {
			return ioError(errors.Unwrap(err))
		}
		data = data[:smallFile]
	}
	return nil
}

// tempFile names the file that the nth record of a transaction is first written to.
// Only the holder of the lock writes, so it takes over whatever a kill has left.
func (b *Bus) tempFile(n int) string {
	if n == 0 {
		return b.path("write.tmp")
	}
	return b.path(fmt.Sprintf("write-%d.tmp", n))
}

// replace never writes through a link, unlike userfile.Write.
func (b *Bus) replace(name string, data []byte) error {
	temp := b.tempFile(0)
	defer os.Remove(temp)
	if err := b.stage(temp, name, data); err != nil {
		return err
	}
	return ioError(os.Rename(temp, b.path(name)))
}

// stage writes data to temp, ready to be renamed to name.
func (b *Bus) stage(temp, name string, data []byte) error {
	_ = os.Remove(temp) // only a kill leaves one
	if err := writeSynced(temp, os.O_EXCL, data); err != nil {
		return ioError(err)
	}
	return b.makeParent(name)
}

// writeSynced adds data to the end of a file, whole or not at all.
func writeSynced(path string, flag int, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	before, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	_, err = writeTo(file, data)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Truncate(path, before.Size()))
	}
	return nil
}
