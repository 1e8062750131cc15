//go:build !linux

package proc

// Working returns false: only Linux shows cheaply whether a process is computing.
func Working(int) bool { return false }
