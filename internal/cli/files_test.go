package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALinkToANewFileIsThatFile(t *testing.T) {
	folder := t.TempDir()
	link := filepath.Join(folder, "report.json")
	if err := os.Symlink("pin.json", link); err != nil {
		t.Skip("this system makes no links:", err)
	}
	if !placeOf(link).isSame(placeOf(filepath.Join(folder, "pin.json"))) {
		t.Error("the link and its target are two places")
	}
}
