//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/testenv"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// packHost packs this machine's binaries, without GoReleaser.
func packHost(tb testing.TB) release {
	root := testenv.Root(tb)
	tb.Setenv("PATH", os.Getenv("PATH")) // to have it restored
	if err := findTools(root); err != nil {
		testenv.Missing(tb, "a tool for packages ("+err.Error()+")")
	}
	binaries := []string{testenv.Build(tb, "./cmd/dryfit"), testenv.Build(tb, "./cmd/dryfit-mcp")}
	built := release{root, tb.TempDir(), "1.2.3-snapshot.g0123456", map[platform][]string{host: binaries}}
	must(tb, built.pack())
	return built
}

func userOn(tb testing.TB, major string) user {
	someone, err := newUser(testenv.TempDir(tb), testenv.Node(tb, major))
	must(tb, err)
	return someone
}

func (u user) node() string { return filepath.Join(u.dir, "path", "node") }

func expect(t *testing.T, cmd *exec.Cmd, code int, says string) {
	t.Helper()
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), says) {
		t.Errorf("%s: got %v, want exit %d and %q:\n%s", cmd, cmd.ProcessState, code, says, output)
	}
}

func TestThePackages(t *testing.T) {
	built := packHost(t)
	for _, major := range []string{"18", "22"} {
		t.Run("Node.js "+major, func(t *testing.T) {
			someone := userOn(t, major)
			tarballs, _ := filepath.Glob(filepath.Join(built.dist, "npm", "*.tgz"))
			alias := "@hogancv/coordinate-agents@file:" + tarballs[0]
			must(t, someone.npmInstall(append(tarballs, alias)...))
			expect(t, someone.command("npm", "ci", "--offline", "--dry-run"), 0, "")
			must(t, os.CopyFS(someone.dir, os.DirFS("testdata/project")))
			dryfit := filepath.Join(someone.dir, "node_modules", ".bin", "dryfit")
			tryKit(t, someone, dryfit)
			tryLauncher(t, someone, dryfit)
			tryBrokenInstalls(t, someone, dryfit)
		})
	}
	t.Run("wheel", func(t *testing.T) { tryWheel(t, built) })
}

func tryKit(t *testing.T, u user, dryfit string) {
	vitest, tsc := testenv.NPMFile(t, ".", "vitest/vitest.mjs"), testenv.NPMFile(t, ".", ".bin/tsc")
	expect(t, u.command(u.node(), "node.test.mjs"), 0, "# pass 1")
	expect(t, u.command(u.node(), "--test", "node.test.mjs"), 0, "# pass 1")
	expect(t, u.command(u.node(), vitest, "run", "--globals", "vitest.test.mts"), 0, "1 passed")
	// The project has no @types/node, so the kit's types must do without it.
	expect(t, u.command(tsc, "--strict", "--module", "nodenext", "my-cli.mts"), 0, "")
	expect(t, u.command(dryfit, "check", "adapter", "my-cli.mjs", "--no-execute"), 0, "my-cli")
}

func tryLauncher(t *testing.T, u user, dryfit string) {
	expect(t, u.command(dryfit+"-mcp", "--help"), 0, "dryfit-mcp")
	write(t, filepath.Join(u.dir, "echo.mjs"), `
		for await (const text of process.stdin) console.error(process.argv.slice(2), String(text));
		process.exitCode = 7;`)
	echo := u.command(dryfit, "adapter", "run", "echo.mjs", "", "$a b")
	echo.Stdin = strings.NewReader("typed")
	expect(t, echo, 7, "[ '', '$a b' ] typed")

	write(t, filepath.Join(u.dir, "wait.mjs"), "console.log(process.ppid); setTimeout(() => {}, 60_000);")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := u.command(dryfit, "adapter", "run", "wait.mjs")
		stdout, _ := cmd.StdoutPipe()
		must(t, cmd.Start())
		bufio.NewScanner(stdout).Scan()
		must(t, cmd.Process.Signal(signal))
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("%v gave %v", signal, cmd.ProcessState)
		}
	}
}

func tryBrokenInstalls(t *testing.T, u user, dryfit string) {
	holder := filepath.Join(u.dir, "node_modules", "@dryfit", npmPlatform(host))
	write(t, filepath.Join(holder, "dryfit"), "#!/bin/sh\nkill -TERM $$")
	killed := u.command(dryfit)
	if _ = killed.Run(); killed.ProcessState.String() != "signal: terminated" {
		t.Errorf("a signal ended the binary, and the launcher had %v", killed.ProcessState)
	}
	must(t, os.Chmod(filepath.Join(holder, "dryfit"), 0o644))
	expect(t, u.command(dryfit), 1, "dryfit: spawn ")
	write(t, filepath.Join(holder, "package.json"), `{"version": "0.0.1"}`)
	expect(t, u.command(dryfit), 1, "is version 0.0.1")
	must(t, os.RemoveAll(holder))
	expect(t, u.command(dryfit), 1, "dryfit: the optional dependency")
	expect(t, u.command(u.node(), "node.test.mjs"), 1, "the optional dependency")
	write(t, filepath.Join(u.dir, "aix.cjs"), "Object.defineProperty(process, 'platform', { value: 'aix' });")
	expect(t, u.command(u.node(), "--require", "./aix.cjs", dryfit), 1, "does not support aix-")
}

func tryWheel(t *testing.T, built release) {
	u, wheels := userOn(t, "22"), filepath.Join(built.dist, "wheels")
	bin, err := u.installWheel(built)
	must(t, err)
	for _, binary := range built.binaries[host] {
		expect(t, exec.Command("cmp", binary, filepath.Join(bin, filepath.Base(binary))), 0, "")
	}
	expect(t, u.command(filepath.Join(bin, "dryfit"), "--version"), 0, "dryfit")

	files, _ := filepath.Glob(filepath.Join(wheels, "*.whl"))
	u.env = append(u.env, "UV_OFFLINE=1", "UV_PYTHON="+testenv.Program(t, "python3"))
	expect(t, u.command(testenv.Program(t, "uvx"), "--from", files[0], "dryfit", "--version"), 0, "dryfit")
	if host == (platform{"linux", "amd64"}) {
		expect(t, u.command("pip", "download", "--no-index", "--find-links", wheels, "--no-deps",
			"--platform", "musllinux_1_1_x86_64", "dryfit"), 0, "1.2.3.dev0+g0123456")
	}
}

func TestPackageJSONHasTheProductsVersion(t *testing.T) {
	var manifest struct{ Version string }
	must(t, readJSON(filepath.Join(testenv.Root(t), "package.json"), &manifest))
	version, _ := os.ReadFile(filepath.Join(testenv.Root(t), "internal", "result", "VERSION"))
	if manifest.Version != strings.TrimSpace(string(version)) {
		t.Errorf("package.json has %s, and internal/result/VERSION has %s", manifest.Version, version)
	}
}

// BenchmarkInstalled times dryfit --version as each package installs it, beside the bare
// binary and an empty script. The commands take turns, so that a busy moment slows all.
func BenchmarkInstalled(b *testing.B) {
	built, someone := packHost(b), userOn(b, "22")
	npm, err := someone.installNPM(built)
	must(b, err)
	wheel, err := someone.installWheel(built)
	must(b, err)
	empty := filepath.Join(someone.dir, "empty.cjs")
	must(b, writeFile(empty, []byte("#!/usr/bin/env node\n"), 0o755))
	programs := map[string]string{
		"binary": built.binaries[host][0], "node": empty,
		"npm": filepath.Join(npm, "dryfit"), "wheel": filepath.Join(wheel, "dryfit"),
	}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, program := range programs {
			start := time.Now()
			must(b, someone.command(program, "--version").Run())
			times[name] = append(times[name], time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op") // leaves out the time of the loop
	ms := map[string]float64{}
	for name, all := range times {
		slices.Sort(all)
		ms[name] = all[len(all)/2].Seconds() * 1000
		b.ReportMetric(ms[name], name+"-ms")
	}
	b.ReportMetric((ms["npm"]-ms["binary"])/ms["node"], "node-starts-added")
}
