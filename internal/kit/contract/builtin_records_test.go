package contract

import (
	"slices"
	"testing"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/clients"
)

func TestEachRecordsAdapterHasAReservedID(t *testing.T) {
	for _, r := range clients.All() {
		if (r.Adapter != nil) != slices.Contains(adapter.ReservedIDs(), r.Name) {
			t.Errorf("%s needs both an Adapter and a place in adapter.ReservedIDs, or neither", r.Name)
		}
	}
}
