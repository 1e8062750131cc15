package session

import (
	"testing"

	"github.com/dryfit/dryfit/internal/sys"
)

func TestMain(m *testing.M) {
	sys.Roles{Role: Serve}.Play()
	m.Run()
}
