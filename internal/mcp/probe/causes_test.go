package probe

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
)

func TestTheCauseOfAnExit(t *testing.T) {
	for want, samples := range map[string][]string{
		"a wrong version of Node.js": {
			"ReferenceError: File is not defined\n    at Object.<anonymous> (/app/node_modules/undici/lib/web/webidl/index.js:531:48)",
			"Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:sqlite",
			"This server requires Node.js 20.19 or newer",
			"npm warn EBADENGINE Unsupported engine {",
		},
		"a missing file": {
			"Error: Cannot find module '/srv/build/index.js'\n  code: 'MODULE_NOT_FOUND',",
			`Error: Cannot find module 'C:\srv\index.js'`,
			"python3: can't open file '/srv/server.py': [Errno 2] No such file or directory",
			"Error: ENOENT: no such file or directory, open 'notes.db'",
		},
		"a missing module": {
			"Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /srv/index.js",
			"ModuleNotFoundError: No module named 'mcp'",
		},
		"a missing environment variable": {
			"KeyError: 'NOTES_SITE'",
			"Please set SLACK_BOT_TOKEN and SLACK_TEAM_ID",
			"npm warn EBADENGINE Unsupported engine {\nError: NOTES_KEY environment variable is required",
		},
		"a missing program":                         {"/usr/bin/env: 'node': No such file or directory", "sh: 1: tsx: not found"},
		"a package that the registry does not have": {"npm error code E404"},
		"a wrong or missing argument":               {"usage: server [-h] --root ROOT"},
		"":                                          {"", "TypeError: x is undefined\n\nNode.js v22.1.0", "loaded NOTES_SITE"},
	} {
		for _, stderr := range samples {
			_, got, _ := strings.Cut(withCause(check.Finding{}, causesOfExit(), stderr).Message.String(), "suggests ")
			if got != want {
				t.Errorf("%q suggests %q, want %q", stderr, got, want)
			}
		}
	}
}

func TestTheTailOfStderrHoldsNoPartOfASecret(t *testing.T) {
	for name, stderr := range map[string]string{
		"a long line": "token=" + strings.Repeat(canary, maxStderrBytes) + "\nlast",
		"a long key":  "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(canary+"\n", maxStderrLines) + "-----END PRIVATE KEY-----\nlast",
	} {
		var tail stderrTail
		_, _ = tail.Write([]byte(stderr))
		if got := tail.lastLines(); strings.Contains(got, canary) || !strings.HasSuffix(got, "last") {
			t.Errorf("%s gave %q", name, got)
		}
	}
}
