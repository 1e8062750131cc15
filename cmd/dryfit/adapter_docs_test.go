package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestAdapterGuide(t *testing.T) {
	testenv.Program(t, "node")
	followAdapterPage(t, "adapter-guide.md")
}

func TestAdapterProtocolPage(t *testing.T) {
	testenv.Program(t, "python3")
	followAdapterPage(t, "adapter-protocol.md")
}

func TestAdapterReferenceNamesEveryCheckAndRule(t *testing.T) {
	page := readAdapterPage(t, "adapter-kit.md")
	var names []string
	for _, result := range adaptertest.LoadFailure(errors.New("any")).Checks {
		names = append(names, result.Name)
	}
	for _, rule := range adaptertest.Rules() {
		names = append(names, rule.ID)
	}
	for _, name := range names {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("the page does not name %s", name)
		}
	}
}

func readAdapterPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// followAdapterPage does what a page says. A block after a line that ends in
// "`NAME`:" is saved under that name. In a console block, each command is run, and
// must print the lines below it and succeed, unless it ends in "# exits N".
func followAdapterPage(t *testing.T, name string) {
	if runtime.GOOS == "windows" {
		t.Skip("the pages use a Unix shell")
	}
	blocks := regexp.MustCompile("(?s)(?:`([\\w.-]+)`:\n\n)?```(\\w+)\n(.*?)```\n").FindAllStringSubmatch(readAdapterPage(t, name), -1)
	adapterSandbox(t)
	commands := 0
	for _, block := range blocks {
		file, language, text := block[1], block[2], block[3]
		if language != "console" {
			if file != "" {
				if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			continue
		}
		for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			output := runAdapterPageCommand(t, command)
			for line := range strings.Lines(shown) {
				if line = strings.Join(strings.Fields(line), " "); line != "…" && !strings.Contains(output, line) {
					t.Errorf("%s does not print %q:\n%s", command, line, output)
				}
			}
			commands++
		}
	}
	if commands == 0 {
		t.Error("the page has no command")
	}
}

func runAdapterPageCommand(t *testing.T, command string) (output string) {
	t.Helper()
	command, comment, _ := strings.Cut(command, " # ")
	want := 0
	_, _ = fmt.Sscanf(comment, "exits %d", &want) // most have no comment
	cmd := exec.Command("sh", "-c", command)
	switch args, isGo := strings.CutPrefix(command, "go "); {
	case strings.HasPrefix(command, "go get "):
		requireThisModule(t)
		return ""
	case command == "go mod tidy": // it may download, and nothing is missing
		return ""
	case isGo:
		cmd = testenv.Go(t, "", strings.Fields(args)...)
	}
	printed, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != want {
		t.Fatalf("%s exits with %d, want %d:\n%s", command, got, want, printed)
	}
	return strings.Join(strings.Fields(string(printed)), " ")
}

// requireThisModule stands in for `go get`: it makes the module in the current
// folder depend on this source tree, with no download.
func requireThisModule(t *testing.T) {
	t.Helper()
	root := testenv.Root(t)
	theirs, errTheirs := os.ReadFile("go.mod")
	ours, errOurs := os.ReadFile(filepath.Join(root, "go.mod"))
	sums, errSums := os.ReadFile(filepath.Join(root, "go.sum"))
	moduleLine, _, _ := strings.Cut(string(theirs), "\n")
	ourLine, requirements, _ := strings.Cut(string(ours), "\n")
	module := strings.TrimPrefix(ourLine, "module ")
	text := fmt.Sprintf("%s\n%s\nrequire %s v0.0.0\nreplace %s => %q\n", moduleLine, requirements, module, module, root)
	if err := errors.Join(errTheirs, errOurs, errSums, os.WriteFile("go.mod", []byte(text), 0o644), os.WriteFile("go.sum", sums, 0o644)); err != nil {
		t.Fatal(err)
	}
}
