//go:build !linux

package sys

// IsWorking returns false: only Linux shows cheaply whether a process is computing.
func IsWorking(int) bool { return false }
