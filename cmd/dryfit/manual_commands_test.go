//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// onlyParsed holds the parts of commands that cannot be run here, with the reason.
var onlyParsed = map[string]string{
	"session attach": "it needs a terminal",
	"demo --serve":   "it runs until Ctrl-C",
	"--cursor":       "a cursor must come from an earlier read",
	"example-go":     "it must be built first, which TestGate does",
}

var (
	pageBlock     = regexp.MustCompile("(?s)(?:`([\\w.-]+)`:\n\n)?```(\\w+)\n(.*?)```\n")
	dryfitCommand = regexp.MustCompile(`(?m)^ *(?:\$ |script: )?(?:go run \./cmd/)?((?:\w+=\S+ )*dryfit .*)$`)
	exampleOrigin = regexp.MustCompile(`https?://[\w.:-]+`)
	needsNode     = regexp.MustCompile(`\.m?js\b|--run-commands`)
	sessionID     = regexp.MustCompile(`ses-\w{12}`)
)

// TestManualCommands does what each page says, in a project of its own that starts
// with the files of testdata/manual.txtar.
//
//   - A block after a line that ends in "`NAME`:" is saved under that name.
//   - In a console block under docs/, each command must print the lines below it,
//     and exit with 0 unless it ends in "# exits N".
//   - In any other block, each dryfit command must give a pass or a review.
func TestManualCommands(t *testing.T) {
	fakeAgent := testenv.Build(t, "./examples/fake-agent")
	for name, page := range manualPages(t) {
		if !dryfitCommand.MatchString(page) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader := newPageReader(t, fakeAgent)
			for _, block := range pageBlock.FindAllStringSubmatch(page, -1) {
				file, language, text := block[1], block[2], strings.ReplaceAll(block[3], "\\\n", "")
				switch {
				case language == "console" && strings.HasPrefix(name, "docs/"):
					reader.followTranscript(text)
				case language == "console" || language == "sh" || language == "yaml":
					for _, command := range dryfitCommand.FindAllStringSubmatch(text, -1) {
						reader.try(command[1])
					}
				case file != "":
					savePageFile(t, reader.project, file, text)
				}
			}
		})
	}
}

// pageReader is someone who follows one page, with an empty home and a PATH of stand-ins.
type pageReader struct {
	t                    *testing.T
	project, bin, origin string
	env                  []string
}

func newPageReader(t *testing.T, fakeAgent string) *pageReader {
	project := testenv.TempDir(t)
	testenv.RemoveIfKilled(t, project)
	r := &pageReader{t: t, project: project, bin: filepath.Join(project, "bin")}
	samples, err := txtar.ParseFile(filepath.Join("testdata", "manual.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	examples := os.DirFS(filepath.Join(testenv.Root(t), "examples"))
	if err := errors.Join(os.Mkdir(r.bin, 0o755), os.CopyFS(filepath.Join(project, "examples"), examples)); err != nil {
		t.Fatal(err)
	}
	proxy := r.serveSamples()
	for _, file := range samples.Files {
		savePageFile(t, project, file.Name, exampleOrigin.ReplaceAllString(string(file.Data), r.origin))
	}
	for _, program := range []string{"git", "chmod", fakeAgent} {
		r.install(filepath.Base(program), testenv.Program(t, program))
	}
	r.env = []string{
		"PATH=" + r.bin, "DRYFIT=" + testenv.Program(t, "dryfit"), "PROXY=" + proxy,
		"MCP_AUTH=" + testenv.Secret, "GORACE=atexit_sleep_ms=0",
	}
	for name, value := range testenv.HomeVariables(testenv.TempDir(t)) {
		r.env = append(r.env, name+"="+value)
	}
	r.try("git init -q && dryfit setup configure --agent dev --adapter codex-cli")
	r.try("dryfit check mcp https://mcp.example/mcp --pin mcp.pin.json --update-pin --save-tools tools.json")
	t.Cleanup(r.closeSessions)
	return r
}

// serveSamples starts the server that stands in for every host. It returns a proxy
// that leads nowhere else, so that no command can leave this machine.
func (r *pageReader) serveSamples() (proxyURL string) {
	server, err := sample.Serve(func(origin string) http.Handler {
		number := sample.Object{"type": "number"}
		tuple := sample.Object{"type": "array", "items": []any{number, number}}
		tool := sample.Tool("set_range", "Sets a range.", sample.Object{"range": tuple})
		tool["inputSchema"].(sample.Object)["$schema"] = "http://json-schema.org/draft-07/schema#"
		board := sample.NewBoard(origin)
		board.AddTools(tool)
		listMessages := board.ToolList["tools"].([]any)[0].(sample.Object)
		listMessages["annotations"] = sample.Object{"readOnlyHint": true}
		board.CallResult = sample.Object{"content": []any{sample.Object{"type": "text", "text": "Done."}}}
		return board
	})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(server.Close)
	r.origin = server.Origin
	savePageFile(r.t, r.project, "ca.pem", string(server.CertPEM))

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		upstream, err := net.Dial("tcp", strings.TrimPrefix(server.Origin, "https://"))
		if err != nil {
			return
		}
		defer upstream.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(upstream, client) }()
		_, _ = io.Copy(client, upstream)
	}))
	r.t.Cleanup(proxy.Close)
	return proxy.URL
}

// install puts a program of this machine on the reader's PATH.
func (r *pageReader) install(name, path string) {
	err := os.Symlink(path, filepath.Join(r.bin, name))
	if err != nil && !errors.Is(err, os.ErrExist) {
		r.t.Fatal(err)
	}
}

// installInterpreter asks an interpreter for its own path, because the shim of a
// version manager would not work with the reader's PATH and home.
func (r *pageReader) installInterpreter(name string, printOwnPath ...string) {
	path, err := exec.Command(testenv.Program(r.t, name), printOwnPath...).Output()
	if err != nil {
		r.t.Fatal(err)
	}
	r.install(name, strings.TrimSpace(string(path)))
}

// try runs a command whose output the page does not show.
func (r *pageReader) try(command string) {
	for part, reason := range onlyParsed {
		if strings.Contains(command, part) {
			r.t.Logf("%s is only parsed: %s", command, reason)
			r.parse(command)
			return
		}
	}
	output, code := r.run(command)
	// The fake CLIs never reach the stand-in model, which is a verdict and no error.
	failedReally := code == 3 && strings.Contains(command, "--real")
	if code != 0 && code != 2 && !failedReally {
		r.t.Errorf("%s exits with %d:\n%s", command, code, output)
	}
}

// parse has dryfit read the flags, which it does before it prints a command's help.
func (r *pageReader) parse(command string) {
	command, _, _ = strings.Cut(command, " # ")
	output, code := r.shell(command + " --help")
	if code != 0 || strings.Contains(output, "Available Commands") {
		r.t.Errorf("%s is not understood:\n%s", command, output)
	}
}

func (r *pageReader) followTranscript(text string) {
	for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		_, comment, _ := strings.Cut(command, " # ")
		want := 0
		_, _ = fmt.Sscanf(comment, "exits %d", &want) // most have no comment
		output, code := r.run(command)
		if code != want {
			r.t.Fatalf("%s exits with %d, want %d:\n%s", command, code, want, output)
		}
		for _, part := range strings.FieldsFunc(shown, func(c rune) bool { return c == '\n' || c == '…' }) {
			if !strings.Contains(singleSpaced(output), singleSpaced(part)) {
				r.t.Errorf("%s does not print %q:\n%s", command, part, output)
			}
		}
	}
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// run runs a command of a page, with stand-ins for its hosts and its session.
func (r *pageReader) run(command string) (output string, code int) {
	switch args, isGo := strings.CutPrefix(command, "go "); {
	case strings.HasPrefix(command, "go get "):
		requireThisModule(r.t, r.project)
		return "", 0
	case command == "go mod tidy": // it may download, and nothing is missing
		return "", 0
	case isGo:
		return outputAndCode(testenv.Go(r.t, r.project, strings.Fields(args)...))
	case strings.Contains(command, ".py"):
		r.installInterpreter("python3", "-c", "import sys; print(sys.executable)")
	case needsNode.MatchString(command):
		r.installInterpreter("node", "-p", "process.execPath")
	}
	command = exampleOrigin.ReplaceAllString(command, r.origin)
	if sessionID.MatchString(command) {
		opened, _ := r.shell("dryfit session open --agent dev")
		command = sessionID.ReplaceAllString(command, sessionID.FindString(opened))
	}
	return r.shell(command)
}

func (r *pageReader) shell(command string) (output string, code int) {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env = r.project, r.env
	return outputAndCode(cmd)
}

func outputAndCode(cmd *exec.Cmd) (output string, code int) {
	printed, _ := cmd.CombinedOutput() // the code is -1 if it did not start
	return string(printed), cmd.ProcessState.ExitCode()
}

func (r *pageReader) closeSessions() {
	listed, _ := r.shell("dryfit session list")
	for _, id := range sessionID.FindAllString(listed, -1) {
		r.shell("dryfit session close " + id)
	}
}

// savePageFile saves a file in dir. One under bin/ is a program.
func savePageFile(t *testing.T, dir, name, text string) {
	t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(name, "bin/") {
		mode = 0o755
	}
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
		t.Fatal(err)
	}
}

// requireThisModule stands in for `go get`: it makes the module in dir
// depend on this source tree, with no download.
func requireThisModule(t *testing.T, dir string) {
	t.Helper()
	root := testenv.Root(t)
	theirs, errTheirs := os.ReadFile(filepath.Join(dir, "go.mod"))
	ours, errOurs := os.ReadFile(filepath.Join(root, "go.mod"))
	sums, errSums := os.ReadFile(filepath.Join(root, "go.sum"))
	moduleLine, _, _ := strings.Cut(string(theirs), "\n")
	ourLine, requirements, _ := strings.Cut(string(ours), "\n")
	module := strings.TrimPrefix(ourLine, "module ")
	text := fmt.Sprintf("%s\n%s\nrequire %s v0.0.0\nreplace %s => %q\n", moduleLine, requirements, module, module, root)
	if err := errors.Join(errTheirs, errOurs, errSums); err != nil {
		t.Fatal(err)
	}
	savePageFile(t, dir, "go.mod", text)
	savePageFile(t, dir, "go.sum", string(sums))
}
