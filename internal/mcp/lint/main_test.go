package lint

import (
	"os"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	os.Exit(testenv.RunProvingRules(m, slices.Concat(Rules(), AdmissionRules())))
}
