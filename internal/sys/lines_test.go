package sys

import (
	"strings"
	"testing"
)

func TestValuesKeepTheirLines(t *testing.T) {
	text := WithLineFeeds([]byte("\r\n/* é\r*/ {\"a\": [1,\n// " + strings.Repeat("[", 600) + "\n{\"b\": 2},]}"))
	document, err := ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	lineAt := LineFinder(text)
	for i, item := range document.Get("a").Items() {
		if got, want := lineAt(item.Offset()), []int{3, 5}[i]; got != want {
			t.Errorf("item %d is on line %d, want %d", i, got, want)
		}
	}
	if got := lineAt(document.Offset()); got != 3 {
		t.Errorf("going back gave line %d, want 3", got)
	}
}

// BenchmarkReadJSON shows what one comment adds to the memory that 8 MB of JSON take.
func BenchmarkReadJSON(b *testing.B) {
	plain := "[" + strings.Repeat(`{"a":[1,2,3]},`, 8_000_000/14) + "0]"
	for name, content := range map[string]string{"plain": plain, "commented": "// note\n" + plain} {
		path := save(b, content)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := ReadJSON(path, 64<<20); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
