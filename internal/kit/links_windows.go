package kit

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

func hardLinks(path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
}

// realPath returns path without links, or as it is if that cannot be done. It
// asks the system, because filepath.EvalSymlinks leaves junctions in place.
func realPath(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return path
	}
	defer file.Close()
	name := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &name[0], uint32(len(name)), 0); err != nil {
		return path
	}
	return strings.TrimPrefix(windows.UTF16ToString(name), `\\?\`)
}
