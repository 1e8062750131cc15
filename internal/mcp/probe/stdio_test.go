package probe

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/testenv"
)

// The test binary doubles as a stdio server with the quirk that this variable names.
const quirkVariable = "DRYFIT_TEST_QUIRK"

func TestMain(m *testing.M) {
	if quirk := os.Getenv(quirkVariable); quirk != "" {
		syscall.Exit(serveStdio(quirk)) // os.Exit waits a second under the race detector
	}
	byTheEngine := []check.Rule{RuleToolsUnchecked, RuleOnly, RuleNotAsked, RuleNotAdvertised, RuleCredentialRefused}
	os.Exit(testenv.RunProvingRules(m, slices.Concat(Rules(), LoginRules()), safehttp.Rules(), byTheEngine))
}

func serveStdio(quirk string) (exitCode int) {
	f, discovered := newFake(latest), false
	switch quirk {
	case "sleep":
		time.Sleep(time.Hour)
	case "exits at once":
		return 7
	case "banner":
		fmt.Println("loaded " + canary)
		fmt.Println(`{"level":30,"method":"GET"}`)
	case "flood":
		fmt.Print(strings.Repeat("a", 17<<20))
	case "flood of lines":
		fmt.Print(strings.Repeat("a\n", 200000))
	case "noisy with a child":
		fmt.Fprint(os.Stderr, strings.Repeat(canary, 100000))
		f.results[list] = object{"padding": strings.Repeat("x", 200000)}
		startChild()
	case "modern":
		f.revision = modern
	case "slow":
		time.Sleep(4 * time.Second)
	case "slow and modern":
		time.Sleep(4 * time.Second)
		f.revision = modern
	case "slow at first":
		f.revision = modern
		if os.Mkdir(filepath.Join(os.Args[1], "started"), 0o700) == nil {
			time.Sleep(time.Hour)
		}
	case "stays":
		defer time.Sleep(time.Hour)
	case "npm banner":
		fmt.Print("\n> notes@1.0.0 start\n> node server.js\n\n")
	case "lacks a variable":
		fmt.Fprintln(os.Stderr, "NOTES_SITE is not set "+canary)
		return 1
	case "logs at exit":
		defer fmt.Println("bye")
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var request struct {
			Method string
			ID     json.RawMessage
		}
		_ = json.Unmarshal(in.Bytes(), &request)
		switch quirk + ", " + request.Method {
		case "exits on discover, server/discover", "dies midway, " + list:
			fmt.Println("Traceback: " + canary)
			return 1
		case "hangs on discover, server/discover":
			time.Sleep(time.Hour)
		case "refuses initialize after discover, server/discover":
			discovered = true
		}
		if discovered && request.Method == "initialize" {
			request.Method = "refused"
		}
		fmt.Print(quirkyResponse(quirk, f, request.Method, request.ID, in.Text()))
	}
	return 0
}

func quirkyResponse(quirk string, f *fake, method string, id json.RawMessage, body string) string {
	switch {
	case quirk == "answers notifications" && id == nil:
		return rpcError("null", -32601, "") + "\n"
	case id == nil, quirk == "silent", quirk == "silent on discover" && method == "server/discover":
		return ""
	case quirk == "one revision" && method == "initialize" && offerIn(body) != latest:
		return rpcError(string(id), -32602, "") + "\n"
	case quirk == "always id 0":
		id = []byte("0")
	}
	response := f.respond(method, id, body)
	switch quirk {
	case "text without a line end":
		return "working..." + response + "\n"
	case "logs its responses":
		return "sending " + response + "\n" + response + "\n"
	case "byte order mark":
		return "\ufeff" + response + "\n"
	case "framed":
		return fmt.Sprintf("Content-Length: %d\r\n\r\n%s\n", len(response), response)
	case "indented":
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(response), "", "  ")
		return indented.String() + "\n"
	}
	return response + "\r\n\n"
}

func startChild() {
	child := exec.Command(os.Args[0])
	child.Env, child.Stdout = []string{quirkVariable + "=sleep"}, os.Stdout
	if child.Start() == nil {
		_ = os.WriteFile(filepath.Join(os.Args[1], strconv.Itoa(child.Process.Pid)), nil, 0o600)
	}
}

var stdioFixtures = map[string]expectation{
	"plain":                             {sound, "", ""},
	"modern":                            {modern + " 1", "", ""},
	"noisy with a child":                {sound, "", ""},
	"refuses initialize after discover": {sound, "", ""},
	"exits on discover":                 {sound, "mcp.discover-unanswered", "exited with code 1"},
	"silent on discover":                {sound, "mcp.discover-unanswered", "later ping"},
	"hangs on discover":                 {sound, "mcp.discover-unanswered", "limit"},
	"slow":                              {sound, "", ""},
	"slow and modern":                   {modern + " 1", "", ""},
	"slow at first":                     {modern + " 1", "", ""},
	"stays":                             {sound, "mcp.outlives-input", ""},
	"one revision":                      {sound, "mcp.negotiation", "2025-06-18 does not"},
	"npm banner":                        {sound, "transport.stdout", "--silent"},
	"byte order mark":                   {sound, "transport.stdout", "byte order mark"},
	"framed":                            {sound, "transport.stdout", "Content-Length"},
	"lacks a variable":                  {"", "transport.exited", "suggests a missing environment variable"},
	"banner":                            {sound, "transport.stdout", "line 1"},
	"text without a line end":           {sound, "transport.stdout", ""},
	"logs its responses":                {sound, "transport.stdout", ""},
	"logs at exit":                      {sound, "transport.stdout", ""},
	"indented":                          {sound, "transport.stdout", "indent"},
	"answers notifications":             {sound, "transport.notification-reply", ""},
	"always id 0":                       {"", "rpc.id", "id 0"},
	"exits at once":                     {"", "transport.exited", "exited with code 7"},
	"dies midway":                       {latest + " 0", "transport.exited transport.stdout", "tools/list"},
	"silent":                            {"", "transport.silent", "limit"},
	"flood":                             {"", "rpc.limit", "limit of 16 MiB"},
	"flood of lines":                    {"", "rpc.limit transport.stdout", "100,000 lines"},
	"missing":                           {"", "mcp.command", "not found on PATH"},
}

func TestASlowStartIsNoted(t *testing.T) {
	defer func(limit time.Duration) { slowStart = limit }(slowStart)
	slowStart = 0
	seen, err := Stdio(t.Context(), Command{Program: os.Args[0], Env: []string{quirkVariable + "=plain"}}, Options{Timeout: time.Minute})
	expectation{sound, "mcp.slow-start", "s to start"}.check(t, seen, err)
}

func TestTheServerGetsItsOwnPathAndEnvironment(t *testing.T) {
	t.Setenv("NOTES_TEST_KEPT", "1")
	t.Setenv("NOTES_TEST_UNSET", "1")
	self, _ := os.Executable()
	command := Command{
		Program: filepath.Base(self),
		Env:     []string{"PATH=" + filepath.Dir(self)},
		Unset:   []string{"NOTES_TEST_UNSET"},
	}
	cmd, err := command.prepare()
	if err != nil || cmd.Path != self {
		t.Fatalf("got %v, %v", cmd, err)
	}
	isOther := func(pair string) bool {
		return !strings.HasPrefix(pair, "NOTES_TEST_") && !strings.HasPrefix(pair, "PATH=")
	}
	if got := slices.DeleteFunc(cmd.Environ(), isOther); !slices.Equal(got, []string{"NOTES_TEST_KEPT=1", command.Env[0]}) {
		t.Errorf("the server gets %q", got)
	}
	command.Env = []string{"PATH=" + t.TempDir()}
	t.Setenv("PATH", filepath.Dir(self))
	if _, err := command.prepare(); err == nil {
		t.Error("the program was found on a PATH that the server does not get")
	}
}

func TestOverStdio(t *testing.T) {
	// Most of these servers only wait, so more run at once than t.Parallel would allow.
	var running sync.WaitGroup
	defer running.Wait()
	run := func(name string, test func(*testing.T)) { running.Go(func() { t.Run(name, test) }) }
	for quirk, want := range stdioFixtures {
		run(quirk, func(t *testing.T) {
			children, timeout := t.TempDir(), time.Minute
			command := Command{Program: os.Args[0], Args: []string{children}, Env: []string{quirkVariable + "=" + quirk}}
			switch quirk {
			case "silent":
				timeout = 200 * time.Millisecond
			case "hangs on discover", "slow at first":
				timeout = 5 * time.Second
			case "missing":
				command.Program = "dryfit-no-such-" + canary
			}
			seen, err := Stdio(t.Context(), command, Options{Timeout: timeout})
			want.check(t, seen, err)

			started, _ := os.ReadDir(children)
			if quirk == "noisy with a child" && len(started) == 0 {
				t.Fatal("the server started no child")
			}
			for _, entry := range started {
				pid, err := strconv.Atoi(entry.Name())
				if err != nil {
					continue
				}
				testenv.Eventually(t, "the server's child is gone", func() bool { return !testenv.Alive(pid) })
			}
		})
	}
}
