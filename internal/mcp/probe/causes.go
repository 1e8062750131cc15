package probe

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
)

// cause is a reason for which stdio servers fail, known by its signs on stderr.
// A finding names the cause, and never quotes the text.
type cause struct {
	name, fix string
	signs     *regexp.Regexp
}

func newCause(name, fix string, signs ...string) cause {
	return cause{name, fix, regexp.MustCompile("(?im)" + strings.Join(signs, "|"))}
}

const (
	variableName = `(?-i:\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b)`
	lacking      = `(?:not (?:set|defined|provided|configured)|missing|required|must be (?:set|provided|defined)|unset|is undefined|is empty)`
	variableWord = `(?:environment variable|env(?:ironment)?[ _-]?var)`
	fixNode      = "Run the server on the Node.js that its package asks for. A client may find another node on its PATH than your shell does."
)

// causesOfExit is in order: a sign that fits one cause alone comes before a wider one.
var causesOfExit = sync.OnceValue(func() []cause {
	return []cause{
		newCause("a wrong version of Node.js", fixNode,
			`(?:requires?|needs?|unsupported|upgrade|update) node(?:\.?js)?\b`,
			`node(?:\.?js)? (?:version )?(?:>= ?)?v?\d[\d.]*\+? (?:or |is required)`,
			`NODE_MODULE_VERSION`, `ERR_REQUIRE_ESM`, `ERR_UNKNOWN_BUILTIN_MODULE`, `cannot find module 'node:`, `node(?:\.exe)?: bad option`,
			`module 'node:[\w/]+' does not provide an export`,
			`ReferenceError: (?:fetch|File|Blob|Headers|WebSocket|crypto|structuredClone|AbortController|\w+Stream) is not defined`,
			`SyntaxError: (?:Unexpected token '(?:\?|\.|\?\?=|with)'|Invalid regular expression flags)`,
			`\.(?:toSorted|toReversed|findLast|withResolvers|groupBy|fromAsync|replaceAll|getBuiltinModule) is not a function`),
		newCause("a package that the registry does not have", "Check the package's name and version, and the registry that is configured.",
			`npm (?:err!|error) (?:code )?(?:E404|ETARGET)`, `not found in the package registry`, `no matching distribution found`),
		newCause("a missing file", fixFile,
			`cannot find module '(?:[./]|[a-z]:\\)`, `can't open file`, `unable to access jarfile`),
		newCause("a missing module", "Install the server's dependencies, for the interpreter that the command names.",
			`cannot find (?:module|package)`, `ModuleNotFoundError`, `no module named`),
		newCause("a missing environment variable", "Give the server the variable: export it, or put it under env in the client's configuration.",
			variableName+`.{0,60}`+lacking, `(?:missing|required|please (?:set|provide)|must set|KeyError).{0,60}`+variableName,
			variableWord+`.{0,80}(?:`+lacking+`|not found)`, `(?:missing|required|\bset|provide)\b.{0,80}`+variableWord, `unbound variable`),
		newCause("a missing program", "Install the program that the command starts, on the PATH that the server gets.",
			`^(?:/usr/bin/)?env: .*no such file`, `command not found`, `sh: .*: not found$`, `is not recognized as an internal`, `spawn \S+ ENOENT`),
		newCause("a missing file", fixFile,
			`ENOENT`, `no such file or directory`, `FileNotFound`, `cannot find the (?:file|path)`,
			`(?:file|directory|folder|path)\b.{0,200}(?:does not exist|not found)`),
		newCause("a port that is in use", "Start the server in its stdio mode, or end the other copy.", `EADDRINUSE`, `address already in use`),
		newCause("a lack of permission", "Check the owner and mode of the files that the server opens.", `EACCES`, `permission denied`),
		newCause("a service that cannot be reached", "Start the database or API that the server needs.", `ECONNREFUSED`, `connection refused`),
		newCause("a wrong or missing argument", "Check the command's arguments.",
			`^usage:`, `(?:unknown|unrecognized) (?:option|argument|flag|command)`, `missing required argument`, `arguments are required`),
		// npm prints this warning and goes on, so it counts only if nothing else fits.
		newCause("a wrong version of Node.js", fixNode, `EBADENGINE`, `unsupported engine`),
	}
})

const fixFile = "Check each path in the command. A client starts a server in a folder of its own choice, so prefer absolute paths."

var causesOfSilence = sync.OnceValue(func() []cause {
	return []cause{
		newCause("that it waits for Content-Length framing", "Read one message from each line: MCP's stdio transport has no headers.",
			`content-length`),
		newCause("that it serves HTTP", "Start the server in its stdio mode, or check its URL.",
			`(?:listening|running|serving|started) (?:on|at) (?:https?://|port|[\w.]*:\d)`),
	}
})

// withCause adds to a finding the first of the causes whose signs are in stderr.
func withCause(finding check.Finding, causes []cause, stderr string) check.Finding {
	for _, c := range causes {
		if c.signs.MatchString(stderr) {
			finding.Message = check.Textf("%s; its stderr suggests %s", finding.Message, c.name)
			finding.Fix = c.fix + " --verbose shows its stderr."
			break
		}
	}
	return finding
}
