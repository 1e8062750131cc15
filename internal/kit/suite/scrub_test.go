package suite

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPathInAQueryIsHidden(t *testing.T) {
	s, path := &scrubber{}, filepath.Join(t.TempDir(), "my home")
	s.hidePath(path, "<home>")
	escaped := url.QueryEscape(path)
	for _, spelling := range []string{escaped, strings.ReplaceAll(escaped, "+", "%20")} {
		if got := s.scrub("open?dir=" + spelling + "%2Fx"); got != "open?dir=<home>%2Fx" {
			t.Errorf("got %q", got)
		}
	}
}
