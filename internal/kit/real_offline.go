package kit

import (
	"fmt"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/sys"
)

const maxOfflineFile = 1 << 20

// ReadOffline reads a file that holds what a manifest's "offline" would.
func ReadOffline(path string) (clients.Recipe, error) {
	document, err := sys.ReadJSON(path, maxOfflineFile)
	if err != nil {
		return clients.Recipe{}, err
	}
	object := contract.ReadObject(document, "offline")
	offline := contract.ReadOffline(object)
	if err := object.Err(); err != nil {
		return clients.Recipe{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return offline, nil
}
