// Command releasegate runs all that must pass before a release, from the root of
// the repository:
//
//	go run ./tools/releasegate [-base-url URL]
//
// It checks the sample board on loopback unless -base-url names a real one.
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
	flag.Parse()

	var err error
	if *completions != "" {
		err = writeCompletions(*completions)
	} else {
		err = runGate(*baseURL)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release gate:", err)
		os.Exit(1)
	}
}

func runGate(baseURL string) error {
	if _, err := os.Stat(".goreleaser.yaml"); err != nil {
		return fmt.Errorf("run it from the root of the repository: %w", err)
	}
	if _, err := exec.LookPath("goreleaser"); err != nil {
		return fmt.Errorf("run .ci/install and source .ci/env first: %w", err)
	}
	scratch, err := os.MkdirTemp("", "dryfit-gate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dryfit := filepath.Join(scratch, programName("dryfit"))

	for _, step := range []func() error{
		command("go", "test", "./..."),
		command("go", "build", "-o", dryfit, "./cmd/dryfit"),
		command(dryfit, "--help"),
		command(dryfit, "demo"),
		func() error { return checkAndScan(dryfit, baseURL, scratch) },
		command("goreleaser", "release", "--snapshot", "--clean"),
		func() error { return tryPackage("dist", filepath.Join(scratch, "installed")) },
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
