package mcp

import (
	"slices"
	"testing"
)

func TestFeatures(t *testing.T) {
	if got := Sessions.Revisions(); !slices.Equal(got, []string{V20250326, V20250618, V20251125}) {
		t.Errorf("sessions are in %v", got)
	}
	for _, unpublished := range []Revision{"2099-01-01", "1.0", "2025-04-01", "latest"} {
		if !unpublished.Has(Handshake) || unpublished.Has(CacheHints) || unpublished.Has(Batches) {
			t.Errorf("%s is not read as the newest revision with a handshake", unpublished)
		}
	}
}
