package testenv

import "testing"

// RemoveIfKilled does nothing on Windows, which cannot remove a folder that is in use.
func RemoveIfKilled(testing.TB, string) {}
