package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestAnErrorKeepsItsCodeAndItsCause(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", Errorf(BadUserConfig, "cannot read it: %w", fs.ErrPermission))
	if !HasCode(err, BadUserConfig) || HasCode(err, InvalidInput) || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %#v", err)
	}
}

// A host that an older dryfit started may still be running.
func TestTheJSONFormIsStable(t *testing.T) {
	text, err := json.Marshal(Errorf(SessionEnded, "it ended"))
	if err != nil || string(text) != `{"code":"SESSION_ENDED","message":"it ended"}` {
		t.Errorf("got %s, %v", text, err)
	}
}
