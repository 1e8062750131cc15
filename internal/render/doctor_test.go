package render

import "testing"

func TestAHomeFolderIsWrittenAsATilde(t *testing.T) {
	for _, home := range []string{"/home/ann", "/home/josé"} {
		if got := string(WithoutHome([]byte("in "+home+"/notes"), home)); got != "in ~/notes" {
			t.Errorf("got %q", got)
		}
	}
}
