package engine

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// Target is one server to check, or a saved list of its tools. Make one with
// [URL], [Command], [Handler], [Tools], [ReadTools], [ReadTargets] or [ReadConfig].
type Target struct {
	// shown and name are what a report calls the target.
	shown, name check.Text

	// One of these is set.
	address  *url.URL
	command  *probe.Command
	saved    *config.SavedList
	inMemory *inMemory
	skip     check.Text

	origin safehttp.Origin
	// allowHTTP extends to the addresses of the server's login.
	allowHTTP bool
	// credential is set by [Check], and may be nil.
	credential *secret.Credential
	// share is set for each check of the target.
	share *share

	// source is where a file names the target, and entry what a configuration says of it.
	source result.Source
	entry  *config.Entry
}

func (t Target) isChecked() bool { return t.skip.IsZero() }

// Trust says what a target may be, beyond an HTTPS or loopback URL.
type Trust struct {
	// AllowHTTP permits plain http: for any host, such as a Compose service.
	AllowHTTP bool
	// RunCommands lets [ReadConfig] return stdio servers to be started. Without
	// it they are listed as skipped.
	RunCommands bool
}

// URL returns the target at an address, on either HTTP transport. A missing
// scheme means https. The query is sent as it is, and is never shown.
func URL(address string, trust Trust) (Target, error) {
	u, origin, err := safehttp.ParseTyped(address)
	if err != nil {
		return Target{}, err
	}
	if !origin.IsHTTPS() && !origin.IsLoopback() && !trust.AllowHTTP {
		const advice = "it is plain http: on a host other than this machine; use https:, or allow it with"
		return Target{}, &result.OptionError{Advice: advice, Option: "Trust.AllowHTTP"}
	}
	return Target{shown: origin.Display(u), address: u, origin: origin, allowHTTP: trust.AllowHTTP}, nil
}

// Command returns the target that a program serves on stdio. The program runs
// with this process's environment and permissions. Many clients pass on fewer
// variables: [ReadConfig] starts a server as its client does.
func Command(program string, args ...string) Target {
	return commandTarget(probe.Command{Program: program, Args: args})
}

func commandTarget(command probe.Command) Target {
	return Target{shown: check.Textf("stdio:%s", baseName(command.Program)), command: &command}
}

// leadingVariables matches the NAME=value words before a program in a command line.
var leadingVariables = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:[^\s=]*=(?:"[^"]*"?|'[^']*'?|\S)*\s*)*`)
})

// baseName returns the name of a program without its folders, on any system. What
// is given as a program may be a whole command line, whose variables and arguments
// must stay out of a report. So unless it is a file, only its first word counts.
func baseName(program string) string {
	const separators = `/\`
	if _, err := os.Stat(program); err != nil {
		words := strings.Fields(leadingVariables().ReplaceAllString(program, ""))
		if len(words) == 0 || strings.Contains(words[0], "://") {
			return "?"
		}
		program = strings.Trim(words[0], `"'`)
		// In "/Users/Ann Lee/server" the first word ends in a person's name, and the rest may be arguments.
		rest := strings.Join(words[1:], " ")
		if strings.ContainsAny(program, separators) && strings.ContainsAny(rest, separators) && unicode.IsUpper(rune(rest[0])) {
			return "?"
		}
	}
	return program[strings.LastIndexAny(program, separators)+1:]
}

// ReadTools returns the target for a file with a saved tools/list result: the
// array, the result or the whole response. It is judged as revision 2025-11-25.
func ReadTools(path string) (Target, error) {
	saved, err := config.ReadTools(path)
	if err != nil {
		return Target{}, err
	}
	return Target{shown: check.Textf("file:%s", filepath.Base(path)), saved: &saved, source: result.Source{Path: path, Line: 1}}, nil
}

// ReadTargets returns the targets in a file of one URL a line, or in a CSV or TSV
// file with a url column. An error names the lines that hold no usable URL.
func ReadTargets(path string, trust Trust) ([]Target, error) {
	rows, err := config.ReadTargets(path, func(address string) error {
		_, err := URL(address, trust)
		return err
	})
	if err != nil {
		return nil, err
	}
	targets := make([]Target, len(rows))
	for i, row := range rows {
		targets[i], err = URL(row.URL, trust)
		if err != nil {
			return nil, err
		}
		targets[i].source = result.Source{Path: path, Line: row.Line}
	}
	return targets, nil
}
