package result

import (
	_ "embed"
	"runtime/debug"
	"strings"
)

const module = "github.com/dryfit/dryfit"

// sourceVersion is the release that this source tree is, or is on the way to.
//
//go:embed VERSION
var sourceVersion string

// stampedVersion is set by the release build, with -ldflags -X.
var stampedVersion string

// Version returns the version without a leading "v": the one stamped by the
// release build, else the one that the go command resolved for this module,
// else that of the source tree.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return chooseVersion(stampedVersion, info)
}

func chooseVersion(stamped string, info *debug.BuildInfo) string {
	if stamped != "" {
		return strings.TrimPrefix(stamped, "v")
	}
	if info != nil {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path != module || m.Replace != nil {
				continue
			}
			// Before the first tag, the go command knows the commit and not the release.
			if commit, untagged := strings.CutPrefix(m.Version, "v0.0.0-"); untagged {
				return strings.TrimSpace(sourceVersion) + "-dev." + commit
			}
			if tagged, ok := strings.CutPrefix(m.Version, "v"); ok {
				return tagged
			}
		}
	}
	return strings.TrimSpace(sourceVersion)
}
