package board

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

var dates = map[dateForm][]string{
	dateRFC3339: {"2026-03-04T05:06:07Z", "2026-03-04t05:06:07.123456z", "2024-02-29T23:59:60-08:00"},
	dateNearMiss: {
		"2026-03-04 05:06:07", "2026-03-04T05:06:07", "2026-03-04T05:06Z", "2026-03-04T05:06:07+0100", "2026-03-04",
		"2026-03-04 05:06:07.5+00", "2026-03-04 05:06:07 +0000 UTC", "Wed, 04 Mar 2026 05:06:07 GMT", "04 Mar 2026 05:06:07 UT", "04 Mar 2026 05:06:07 Z",
		"Wed, 4 Mar 2026 05:06:07 +0100",
	},
	dateInvalid: {"yesterday", "2026-02-30T05:06:07Z", "2026-13-01", "2026-03-04T25:00:00Z", "2026-03-04T05:06:07Z and more", "04/03/2026", "1772600767"},
}

func TestClassifyDate(t *testing.T) {
	for want, examples := range dates {
		for _, date := range examples {
			if got := classifyDate(date); got != want {
				t.Errorf("classifyDate(%q) = %d, want %d", date, got, want)
			}
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, examples := range dates {
		f.Add(examples[0])
	}
	f.Fuzz(func(t *testing.T, date string) {
		form := classifyDate(date)
		parsed, err := time.Parse(time.RFC3339Nano, date)
		if _, offset := parsed.Zone(); err == nil && offset > -24*3600 && offset < 24*3600 && parsed.Format(time.RFC3339Nano) == date && form != dateRFC3339 {
			t.Fatalf("%q is RFC 3339, and was classed as %d", date, form)
		}
	})
}

func FuzzDocuments(f *testing.F) {
	_, origin, _ := safehttp.ParseTyped("board.example")
	sound := sample.NewBoard(origin.String())
	for _, document := range []object{sound.Discovery, sound.Feed, sound.Initialize, sound.ToolList} {
		encoded, _ := json.Marshal(document)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := jsondoc.Parse(data)
		if err != nil {
			return
		}
		c, s := &checker{origin: origin}, new(step)
		c.judgeFeed(s, document)
		if len(s.findings.Findings()) == 0 && c.feedItemCount == nil {
			t.Fatal("a feed without items passed")
		}
		findWriteEndpoints(s, document, origin, nil)
		c.judgeInitialize(s, document)
		c.judgeTools(s, []jsondoc.Value{document})
		if _, err := json.Marshal(s.result()); err != nil {
			t.Fatal(err)
		}
	})
}
