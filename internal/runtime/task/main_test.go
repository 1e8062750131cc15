package task

import (
	"testing"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/sys"
)

func TestMain(m *testing.M) {
	sys.Roles{session.Role: session.Serve}.Play()
	m.Run()
}
