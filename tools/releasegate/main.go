// Command releasegate runs all that must pass before a release, from the root of
// the repository:
//
//	go run ./tools/releasegate [-base-url URL] [-host] [-release]
//
// It checks the sample board on loopback unless -base-url names a real one.
// With -package it only builds the packages, which is what `npm run package` does.
package main

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dryfit/dryfit/internal/demo/sample"
)

func main() {
	baseURL := flag.String("base-url", "", "check the board at this `URL` instead of the sample board")
	completions := flag.String("completions", "", "only write the shell completions to `DIR`, for the packages")
	packageOnly := flag.Bool("package", false, "only build the packages in dist/")
	var what scope
	flag.BoolVar(&what.hostOnly, "host", false, "build for this machine alone")
	flag.BoolVar(&what.tagged, "release", false, "build the version that this commit's tag names, and no snapshot")
	flag.Parse()

	var err error
	switch {
	case flag.NArg() > 0:
		err = fmt.Errorf("%q is no flag; see -help", flag.Arg(0))
	case *completions != "":
		err = writeCompletions(*completions)
	case *packageOnly:
		if err = findTools("."); err == nil {
			_, err = buildPackages(what)
		}
	default:
		err = runGate(*baseURL, what)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release gate:", err)
		os.Exit(1)
	}
}

// findTools puts what .ci/install provides first on PATH, and says if a tool is missing.
func findTools(root string) error {
	tools, _ := filepath.Abs(filepath.Join(root, ".tools"))
	path := []string{filepath.Join(tools, "lint", "bin"), filepath.Join(tools, "python", "bin"), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator))); err != nil {
		return err
	}
	for _, tool := range []string{"goreleaser", "wheel", "npm", filepath.Join(root, "node_modules", ".bin", "tsc")} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("run .ci/install first, and this from the root of the repository: %w", err)
		}
	}
	return nil
}

func runGate(baseURL string, what scope) error {
	if err := findTools("."); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "dryfit-gate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dryfit := filepath.Join(scratch, programName("dryfit"))

	var built release
	for _, step := range []func() error{
		command("go", "test", "./..."),
		command("go", "build", "-o", dryfit, "./cmd/dryfit"),
		command(dryfit, "--help"),
		command(dryfit, "demo"),
		func() error { return checkAndScan(dryfit, baseURL, scratch) },
		func() (err error) { built, err = buildPackages(what); return err },
		func() error { return tryPackages(built, scratch) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	fmt.Println("The release gate passed. The packages are in dist/.")
	return nil
}

func command(program string, args ...string) func() error {
	return func() error { return run(exec.Command(program, args...)) }
}

func run(cmd *exec.Cmd) error {
	title := strings.Join(append([]string{filepath.Base(cmd.Path)}, cmd.Args[1:]...), " ")
	fmt.Println("==", title)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	return nil
}

func programName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// checkAndScan has the binary write a report and a badge, and scans both.
func checkAndScan(dryfit, baseURL, scratch string) error {
	report, badge := filepath.Join(scratch, "report.json"), filepath.Join(scratch, "badge.svg")
	args := []string{"check", "board", "--report", report, "--badge", badge, "--timeout", "90s"}
	if baseURL == "" {
		server, err := sample.Serve(func(origin string) http.Handler { return sample.NewBoard(origin) })
		if err != nil {
			return err
		}
		defer server.Close()
		caFile := filepath.Join(scratch, "ca.pem")
		if err := os.WriteFile(caFile, server.CertPEM, 0o600); err != nil {
			return err
		}
		baseURL, args = server.Origin, append(args, "--ca-file", caFile)
	}
	if err := run(exec.Command(dryfit, append(args, "--base-url", baseURL)...)); err != nil {
		return err
	}
	fmt.Println("== scan the report and the badge")
	for path, scan := range map[string]func([]byte) error{report: scanReport, badge: scanBadge} {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := scan(content); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	return nil
}
