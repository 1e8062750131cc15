package kit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

const sdk = "'@hogancv/coordinate-agents/adapter-sdk.mjs'"

// descriptor returns the source of a correct descriptor, with methods overridden.
func descriptor(methods string) string {
	return `const d = {
  contractVersion: 1, id: 'sample-cli',
  capabilities: { detection: true, configuration: false, oneShotLaunch: true, persistentSession: false },
  create({ command, conformanceFixture: { prefix } }) {
    const plan = args => ({ command, prefix, args });
    return {
      detect: () => ({ available: true, command, prefix, version: null }),
      launchPolicy: () => ({ mode: 'one-shot' }),
      resolveLaunch: ({ prompt }) => plan(['--', prompt]),
      ` + methods + `
    };
  },
};
`
}

func module(methods string) string {
	return "import fs from 'node:fs';\n" + descriptor(methods) + "export default d;"
}

func changed(statement string) string { return descriptor("") + statement + ";\nexport default d;" }

func writeAdapter(tb testing.TB, name, source string) Entry {
	tb.Helper()
	path := filepath.Join(testenv.TempDir(tb), "my #1 & 100% "+name)
	if err := os.WriteFile(path, []byte(source), 0o700); err != nil {
		tb.Fatal(err)
	}
	return Entry{Path: path}
}

// checked is a report, with what the console shows of the adapter's stderr.
type checked struct {
	Report *suite.Report
	Stderr string
}

func checkFile(ctx context.Context, entry Entry, options suite.Options) (checked, error) {
	var run result.Run
	report, err := Subject{File: entry}.Check(ctx, &run, Options{Kit: options})
	if err != nil {
		return checked{}, err
	}
	return checked{report, fmt.Sprint(run.Targets[0].Rows)}, nil
}

// requireVerdict checks that the first problem, as its rule and its text, matches
// want, where * stands for any text. An empty want is no problem at all.
func requireVerdict(t *testing.T, entry Entry, options suite.Options, want string) checked {
	t.Helper()
	result, err := checkFile(t.Context(), entry, options)
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	if problems := slices.Concat(result.Report.Failures, result.Report.Warnings); len(problems) > 0 {
		got = problems[0].Rule + " " + problems[0].Line().String()
	}
	for part := range strings.SplitSeq(want, "*") {
		if !strings.Contains(got, part) || want == "" && got != "" {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	if !result.Report.Fixture.Cleaned || want == "" && result.Report.Fixture.Spawned == 0 {
		t.Errorf("the fixture is %+v", result.Report.Fixture)
	}
	return result
}

func useNode(t *testing.T, node string) {
	t.Setenv("PATH", filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestModuleFormsOnEachNode(t *testing.T) {
	reserved, _ := json.Marshal(adapter.ReservedIDs())
	usesSDK := fmt.Sprintf(`
if (JSON.stringify(sdk.RESERVED_ADAPTER_IDS) !== '%s' || sdk.CONFORMANCE_FIXTURE_MARKER !== '%s' || Object.keys(sdk).length !== 29) throw 'constants';
if (sdk.getAdapterContract(sdk.createAdapter(d, { conformanceFixture: {} })).id !== d.id) throw 'functions';
`, reserved, suite.Marker)
	forms := map[string]string{
		"sdk.mjs":     "import * as sdk from " + sdk + ";\n" + descriptor("") + usesSDK + "export const adapter = sdk.defineAdapter(d); await 0;",
		"sdk.cjs":     "const sdk = require(" + sdk + ");\n" + descriptor("") + usesSDK + "module.exports = sdk.defineAdapter(d);",
		"module.js":   "import { defineAdapter } from " + sdk + ";\n" + descriptor("") + "export const descriptor = defineAdapter(d);",
		"class.mjs":   descriptor("") + "export default class { static descriptor = d; }",
		"commonjs.js": descriptor("") + "exports.descriptor = d;",
	}
	for _, major := range []string{"18", "22", "on PATH"} {
		t.Run(major, func(t *testing.T) {
			if major == "on PATH" {
				testenv.Program(t, "node")
			} else {
				useNode(t, testenv.Node(t, major))
			}
			for name, source := range forms {
				t.Run(name, func(t *testing.T) { requireVerdict(t, writeAdapter(t, name, source), suite.Options{}, "") })
			}
		})
	}
}

func TestJavaScriptFaults(t *testing.T) {
	testenv.Program(t, "node")
	for name, c := range map[string][2]string{
		"prints": {module(`launchPolicy() {
			console.log('x'.repeat(1e6)); fs.writeSync(1, '{"jsonrpc":"2.0","id":1,"result":null}\nunfinished'); setInterval(() => {}, 10);
			return { mode: 'one-shot' }; },`), ""},
		"uses its request": {module(`capabilities({ root, conformanceFixture: f }) {
			if (root !== f.root || command !== process.execPath || !Object.isFrozen(f.prefix) || typeof require !== 'undefined') throw 'wrong';
			const facts = { n: 1n }; facts.self = facts; return facts; },`), ""},
		"class with getters": {module(`resolveLaunch: ({ prompt }) => new (class {
			#prompt = prompt; get command() { return command; } get prefix() { return prefix; } get args() { return ['--', this.#prompt]; } })(),`), ""},
		"inherited members": {module("resolveLaunch: ({ prompt }) => Object.assign(Object.create(plan([])), { args: ['--', prompt] }),"), ""},

		"syntax error":       {"export default {", "adapter.descriptor INVALID_ADAPTER_CONFIG*SyntaxError"},
		"exits on import":    {"process.exit(3)", "adapter.descriptor INVALID_ADAPTER_CONFIG*exited with code 3"},
		"no export":          {descriptor(""), "adapter.descriptor*no descriptor"},
		"two exports":        {changed("export const adapter = d"), "adapter.descriptor*default and adapter"},
		"no create":          {changed("d.create = true"), "adapter.descriptor*function create"},
		"unknown key":        {changed("d.name = 'x'"), `adapter.descriptor*unknown key "name"`},
		"missing capability": {changed("delete d.capabilities.detection"), "adapter.capabilities INVALID_ADAPTER_CONFIG*detection: is missing"},
		"truthy capability":  {changed("d.capabilities.detection = 1"), "adapter.capabilities*is a number"},
		"no launch kind":     {changed("d.capabilities.oneShotLaunch = false"), "UNSUPPORTED_CAPABILITY"},
		"no instance":        {changed("d.create = () => {}"), "adapter.instance INVALID_ADAPTER_CONFIG"},
		"no policy":          {module("launchPolicy: 'one-shot',"), "UNSUPPORTED_CAPABILITY*launchPolicy"},
		"throws":             {module("detect() { throw new TypeError('oops'); },"), "ADAPTER_METHOD_FAILED: detect: threw TypeError: oops"},
		"contract error": {
			"import { AdapterContractError as E } from " + sdk + ";\n" + module("detect() { throw new E('UNSUPPORTED_CAPABILITY', 'a.b: no', { path: 'a.b' }); },"),
			"UNSUPPORTED_CAPABILITY: a.b: no",
		},
		"rejects":          {module("async detect() { throw 1; },"), "ADAPTER_METHOD_FAILED*synchronous"},
		"getter throws":    {module("detect: () => ({ get available() { throw new TypeError('oops'); } }),"), "ADAPTER_METHOD_FAILED: detect*TypeError: oops"},
		"exits":            {module("detect: () => process.exit(0),"), "ADAPTER_METHOD_FAILED*exited with code 0"},
		"returns nothing":  {module("detect() {},"), "adapter.detection-result*returned null"},
		"interval NaN":     {module("launchPolicy: () => ({ mode: 'one-shot', pollIntervalMs: NaN }),"), "pollIntervalMs*positive integer"},
		"interval zero":    {module("launchPolicy: () => ({ mode: 'one-shot', pollIntervalMs: 0 }),"), "pollIntervalMs: is 0"},
		"date as argument": {module("resolveLaunch: ({ prompt }) => plan([new Date(), prompt]),"), "args[0]: is an object"},
		"shell":            {module("resolveLaunch: ({ prompt }) => ({ ...plan(['--', prompt]), shell: true }),"), "never starts a shell"},
		"huge reply":       {module("capabilities: () => ({ x: 'x'.repeat(17 << 20) }),"), "ADAPTER_METHOD_FAILED*limit of 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			requireVerdict(t, writeAdapter(t, "adapter.mjs", c[0]), suite.Options{}, c[1])
		})
	}
}

func TestAHangEndsTheWholeTree(t *testing.T) {
	testenv.Program(t, "node")
	pids := filepath.Join(t.TempDir(), "pids")
	source := "import { spawn } from 'node:child_process';\n" + module(fmt.Sprintf(`detect() {
		const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 100)'], { stdio: 'inherit' });
		fs.writeFileSync(%q, process.pid + ' ' + child.pid);
		for (;;); },`, pids))
	requireVerdict(t, writeAdapter(t, "adapter.mjs", source), suite.Options{Timeout: 3 * time.Second}, "detect: did not return within the limit of 3s")
	var host, child int
	text, _ := os.ReadFile(pids)
	if _, err := fmt.Sscan(string(text), &host, &child); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "both have ended", func() bool { return !testenv.Alive(host) && !testenv.Alive(child) })
}

func TestNodeMissingOrOld(t *testing.T) {
	entry, bin := writeAdapter(t, "adapter.mjs", module("")), t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := checkFile(t.Context(), entry, suite.Options{}); err == nil || !strings.Contains(err.Error(), "needs Node.js 18 or later") {
		t.Errorf("without Node.js, got %v", err)
	}
	if runtime.GOOS == "windows" {
		t.Skip("the old Node.js is a shell script")
	}
	if err := os.WriteFile(filepath.Join(bin, "node"), []byte("#!/bin/sh\n[ \"$1\" = --version ] && echo v16.20.2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := checkFile(t.Context(), entry, suite.Options{}); err == nil || !strings.Contains(err.Error(), "is version 16") {
		t.Errorf("with an old Node.js, got %v", err)
	}
}

func BenchmarkCheckJavaScript(b *testing.B) {
	testenv.Program(b, "node")
	b.Setenv("NODE_EXTRA_CA_CERTS", "") // it makes each start of Node.js parse certificates
	entry := Entry{Path: filepath.Join(testenv.Root(b), "examples", "javascript", "example.mjs")}
	for b.Loop() {
		if result, err := checkFile(b.Context(), entry, suite.Options{}); err != nil || result.Report.Fixture.Spawned != 2 {
			b.Fatal(result.Report, err)
		}
	}
}

func TestASplitPromptIsOnlyAMismatch(t *testing.T) {
	testenv.Program(t, "node")
	entry := writeAdapter(t, "split.mjs", module("resolveLaunch: ({ prompt }) => plan(['--', ...prompt.split(' ')]),"))
	requireVerdict(t, entry, suite.Options{}, "INITIAL_INPUT_MISMATCH*split")
}
