package kit

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestPrograms(t *testing.T) {
	example := testenv.Build(t, "./examples/go")
	if result := requireVerdict(t, Entry{Path: example, Exec: true}, suite.Options{}, ""); result.Report.Fixture.Spawned != 2 {
		t.Errorf("spawned %d", result.Report.Fixture.Spawned)
	}
	if runtime.GOOS == "windows" {
		t.Skip("the faulty programs are shell scripts")
	}
	example = "'" + example + "'"
	// first answers n calls properly.
	first := func(n string) string {
		return `i=0; while [ $i -lt ` + n + ` ] && read -r line; do i=$((i+1)); printf '%s\n' "$line"; done | ` + example
	}
	for name, c := range map[string]struct {
		script, want, stderr string
		timeout              time.Duration
	}{
		"stray output":   {script: "echo starting; exec " + example, want: "adapter.stray-output*1 line"},
		"noisy stderr":   {script: "head -c 1000000 /dev/zero >&2; exec " + example},
		"crash at start": {script: "echo boom >&2; exit 7", want: "INVALID_ADAPTER_CONFIG*exited with code 7", stderr: "boom"},
		"crash later":    {script: first("2") + "; echo boom >&2; kill -9 $$", want: "ADAPTER_METHOD_FAILED: detect*signal", stderr: "boom"},
		"orphan on pipe": {script: "sleep 60 & exit 1", want: "exited with code 1"},
		"closes stdout":  {script: "exec >&-; sleep 60", want: "closed its stdout"},
		"echoes":         {script: "exec cat", want: "INVALID_ADAPTER_CONFIG*limit of 200ms", timeout: 200 * time.Millisecond},
		"floods lines":   {script: first("2") + "; exec yes " + strings.Repeat("y", 200), want: "ADAPTER_METHOD_FAILED*limit of 16 MiB"},
		"floods a line":  {script: "exec cat /dev/zero", want: "limit of 16 MiB"},
		"later protocol": {script: first("1") + ` | sed 's/"protocolVersion":1/"protocolVersion":2/'`, want: "speaks only version 1"},
	} {
		t.Run(name, func(t *testing.T) {
			entry := writeAdapter(t, "program", "#!/bin/sh\n"+c.script+"\n")
			entry.Exec = true
			if result := requireVerdict(t, entry, suite.Options{Timeout: c.timeout}, c.want); !strings.Contains(result.Stderr, c.stderr) {
				t.Errorf("stderr is %q", result.Stderr)
			}
		})
	}
	requireVerdict(t, Entry{Path: writeAdapter(t, "text", "not a program").Path, Exec: true}, suite.Options{}, "does not start")
}
