package kit

import (
	"bufio"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

const importSDK = "import * as sdk from '@hogancv/coordinate-agents/adapter-sdk.mjs';\n"

func writeScript(t *testing.T, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my #1 script.mjs")
	if err := os.WriteFile(path, []byte(importSDK+source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// requireRun runs a script with a temporary folder of its own, which must end up empty.
func requireRun(t *testing.T, script Script, wantCode int) (output string) {
	t.Helper()
	temporary := filepath.Join(t.TempDir(), "a #1 & 100%")
	if err := os.Mkdir(temporary, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	var printed strings.Builder
	script.Stderr = &printed
	if script.Stdout == nil {
		script.Stdout = &printed
	}
	code, err := script.Run(t.Context())
	if err != nil || code != wantCode {
		t.Fatalf("got exit code %d and %v, want %d:\n%.9000s", code, err, wantCode, &printed)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return printed.String()
}

func TestTheSDKOnEachNode(t *testing.T) {
	for _, major := range []string{"18", "22", "on PATH"} {
		for _, name := range []string{"sdk.test.mjs", "require.cjs"} {
			t.Run(major+"/"+name, func(t *testing.T) {
				if major == "on PATH" {
					testenv.Program(t, "node")
				} else {
					t.Setenv("PATH", filepath.Dir(testenv.Node(t, major)))
				}
				requireRun(t, Script{Path: filepath.Join(testenv.Root(t), "internal", "kit", "testdata", name)}, 0)
			})
		}
	}
}

func TestArgumentsStreamsAndExitCodePassThrough(t *testing.T) {
	testenv.Program(t, "node")
	path := writeScript(t, `sdk.createConformanceFixture();
		for await (const text of process.stdin) console.log(process.argv.slice(2).join('|'), String(text));
		process.exitCode = 7;`)
	got := requireRun(t, Script{Path: path, Args: []string{"--help", "a b"}, Stdin: strings.NewReader("typed")}, 7)
	if got != "--help|a b typed\n" {
		t.Errorf("it printed %q", got)
	}
}

func TestASignalInTheMiddleOfTheKitLeavesNothing(t *testing.T) {
	testenv.Program(t, "node")
	if runtime.GOOS == "windows" {
		t.Skip("a signal cannot be sent")
	}
	path := writeScript(t, `import fs from 'node:fs';
		sdk.runAdapterConformance({ ...sdk.CODEX_CLI_ADAPTER_DESCRIPTOR, id: 'stuck', create() {
			fs.writeSync(1, 'stuck\n');
			Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
		} });`)
	output, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = output.Close(), stdout.Close() })
	signals := make(chan os.Signal, 1)
	go func() {
		bufio.NewScanner(output).Scan()
		signals <- syscall.SIGTERM
	}()
	requireRun(t, Script{Path: path, Stdout: stdout, Signals: signals}, 128+int(syscall.SIGTERM))
}

func TestAHangIsAFailure(t *testing.T) {
	testenv.Program(t, "node")
	if testing.Short() {
		t.Skip("it waits for the deadline")
	}
	path := writeScript(t, `const create = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
		const report = sdk.runAdapterConformance({ ...sdk.CODEX_CLI_ADAPTER_DESCRIPTOR, id: 'stuck', create });
		console.log(report.diagnostics[0], sdk.validateAdapterIdentity('still-works'));`)
	if got := requireRun(t, Script{Path: path}, 0); !strings.Contains(got, "limit of 10s still-works") {
		t.Errorf("it printed %q", got)
	}
}

func TestAScriptNeedsARecentNode(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := (Script{}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "no usable node") {
		t.Errorf("without Node.js, got %v", err)
	}
	if runtime.GOOS == "windows" {
		t.Skip("the old Node.js is a shell script")
	}
	if err := os.WriteFile(filepath.Join(bin, "node"), []byte("#!/bin/sh\necho v18.12.1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := (Script{}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "is version 18.12") {
		t.Errorf("with an old Node.js, got %v", err)
	}
}
