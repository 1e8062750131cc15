package main

import (
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTheRealFilesPassTheScan(t *testing.T) {
	if err := checkAndScan(testenv.Build(t, "./cmd/dryfit"), "", t.TempDir()); err != nil {
		t.Error(err)
	}
}

func TestTheScansCanFail(t *testing.T) {
	for _, report := range []string{`{`, `{"a": "Cookie"}`, `{"a": "https://a.example/?q"}`, `{"a": "sk-abcdef123456"}`} {
		if scanReport([]byte(report)) == nil {
			t.Errorf("%s passed", report)
		}
	}
	badge := string(render.Badge(&result.Run{Check: "board", CheckedAt: time.Now()}))
	for _, addition := range []string{`<script/>`, `<use href="a.svg"/>`, `<g onload="a()"/>`, `<text>Certified</text>`, `<g>`} {
		if scanBadge([]byte(strings.Replace(badge, "</svg>", addition+"</svg>", 1))) == nil {
			t.Errorf("a badge with %s passed", addition)
		}
	}
}
