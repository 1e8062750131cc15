package result

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	release := strings.TrimSpace(sourceVersion)
	built := func(version string) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: module, Version: version}}
	}
	asLibrary := &debug.BuildInfo{Main: debug.Module{Path: "other.example/app", Version: "v9.0.0"}, Deps: []*debug.Module{{Path: module, Version: "v1.4.0"}}}
	for want, got := range map[string]string{
		"1.2.3": chooseVersion("v1.2.3", built("v1.0.0")),
		"1.3.0": chooseVersion("", built("v1.3.0")),
		"1.4.0": chooseVersion("", asLibrary),
		release: chooseVersion("", built("(devel)")),
		release + "-dev.20261225050000-0123456789ab": chooseVersion("", built("v0.0.0-20261225050000-0123456789ab")),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
