package config

import (
	"os"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	os.Exit(testenv.RunProvingRules(m, Rules()))
}
