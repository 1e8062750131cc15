package result

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
)

func TestClientPoolSharesOnlyWhatIsEqual(t *testing.T) {
	list := func(version, tool string) []Client {
		lost := func() []ToolEffect { return []ToolEffect{{check.Name(tool), check.ToolLost}} }
		return []Client{{Name: "a", Version: version, Tools: lost()}, {Name: "b"}, {Name: "c", Tools: lost()}}
	}
	var pool ClientPool
	first, again := pool.Share(list("1", "x")), pool.Share(list("1", "x"))
	if &first[0] != &again[0] || &first[0].Tools[0] != &first[2].Tools[0] {
		t.Error("equal lists are kept twice")
	}
	for _, c := range [][2]string{{"1", "y"}, {"2", "x"}, {"1", "x"}} {
		if diff := cmp.Diff(list(c[0], c[1]), pool.Share(list(c[0], c[1]))); diff != "" {
			t.Error(diff)
		}
	}
	if got := pool.Share(nil); got != nil {
		t.Errorf("no clients became %v", got)
	}
}
