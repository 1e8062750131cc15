//go:build !linux

package sys

// KillMarked does nothing here, where another process's environment cannot be read.
// On Windows a job object has ended every descendant already.
func KillMarked(string) {}
