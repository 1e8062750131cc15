package schema

import "sync"

// largeBytes is the size from which a schema's tree takes megabytes.
const largeBytes = 128 << 10

var large sync.Mutex

// Reserve makes goroutines take turns at large schemas, so that memory does not
// grow with the number of servers being checked. Work on a schema of ordinary
// size never waits. Call release when the parsed schema is no longer needed.
func Reserve(size int) (release func()) {
	if size < largeBytes {
		return func() {}
	}
	large.Lock()
	return large.Unlock
}
