package pin

import (
	"context"
	"os"

	"github.com/dryfit/dryfit/internal/sys"
)

// Update reads the pin file anew, applies edit and writes it, all under a lock, so
// that what another run has recorded meanwhile is kept. A missing file is created.
func Update(ctx context.Context, path string, edit func(*File)) error {
	return sys.WithLock(ctx, path, func() error {
		file := new(File)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			file, err = Load(path)
			if err != nil {
				return err
			}
		}
		edit(file)
		text, err := file.Marshal()
		if err != nil {
			return err
		}
		return sys.WriteFile(path, text, 0o666)
	})
}
