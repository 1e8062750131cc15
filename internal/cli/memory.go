package cli

import "runtime/debug"

// sharedMemoryLimit takes the place of [softMemoryLimit] when jobs run side by side.
// Their budget for replies alone would fill that, and the collector would never rest.
const sharedMemoryLimit = 176 << 20

// makeRoomForJobs raises the soft limit, unless it is the user's own.
func makeRoomForJobs(jobs int) {
	if jobs > 1 && debug.SetMemoryLimit(-1) == softMemoryLimit {
		debug.SetMemoryLimit(sharedMemoryLimit)
	}
}
