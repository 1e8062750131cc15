package store

import "io/fs"

// On Windows, access to the folder follows the list that it inherits from the root.
func ownedByUser(fs.FileInfo) bool { return true }
