package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/sys"
)

// mcpFlags are the flags of `check mcp`.
type mcpFlags struct {
	toolFiles, targetFiles, configFiles []string

	verbose bool
	trust   engine.Trust
	options engine.Options
	network networkFlags
	output  outputFlags
}

func (a *app) checkMCPCommand() *cobra.Command {
	var f mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp [URL...] [flags] [-- COMMAND [ARG...]]",
		Short: "Check an MCP server: what real clients lose, its login, and what changed",
		Long: `Check MCP servers: the transport, the handshake, and every tool, prompt and
resource that they list. dryfit detects the transport and the protocol's revision.
The report says which real clients will lose a tool, or the whole server. To try
the tools themselves, use "dryfit call".

It is safe to aim at production: it calls no tool, gets no prompt and reads no
resource. If a server has a login, dryfit reads the login's public metadata,
which may be on another host. It never logs in, and sends no credential but the
one that you name with --header-env.

` + exitCodeHelp,
		Example: `  dryfit check mcp https://mcp.example/mcp
  dryfit check mcp -- node server.js
  dryfit check mcp https://mcp.example/mcp --header-env Authorization=MCP_AUTH
  dryfit check mcp --tools tools.json --client openai
  dryfit check mcp https://mcp.example/mcp --pin mcp.pin.json --update-pin
  dryfit check mcp --targets servers.csv --format junit > mcp.xml
  dryfit check mcp --config .vscode/mcp.json --run-commands`,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return a.checkMCP(cmd, args, &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.toolFiles, "tools", nil, "check the tools/list result saved in `FILE`")
	flags.StringArrayVar(&f.targetFiles, "targets", nil, "check the URLs in `FILE`: one a line, or a CSV or TSV url column")
	flags.StringArrayVar(&f.configFiles, "config", nil, "check the servers in a client's configuration `FILE`: JSON, TOML or YAML")
	flags.BoolVar(&f.trust.RunCommands, "run-commands", false, "start the stdio servers of --config too")
	flags.BoolVar(&f.options.Real, "real", false, "replay the lists to the installed CLI of each --client, offline, and judge by what it does")
	flags.StringVar(&f.options.PinFile, "pin", "", "compare tools, prompts and instructions with the pin `FILE`")
	flags.BoolVar(&f.options.UpdatePin, "update-pin", false, "write the --pin file, and show what that changes")
	flags.BoolVar(&f.options.ShowChanges, "show-changes", false, "show the words that differ from the --pin file; not for publishing")
	flags.StringVar(&f.options.Revision, "revision", "", "check only `REVISION`: "+strings.Join(engine.Revisions(), ", "))
	flags.StringVar(&f.options.SaveTools, "save-tools", "", "write the server's tool list to `FILE`, for --tools")
	flags.IntVar(&f.options.Jobs, "jobs", 32, "check `N` targets at a time, at most 4 on one origin")
	flags.IntVar(&f.options.MaxTokens, "max-tokens", 0, "review a tool list of more than `N` tokens")
	flags.StringSliceVar(&f.options.Directories, "directory", nil, "apply the rules of directory `NAME`: "+strings.Join(engine.Directories(), ", "))
	completeWith(cmd, "directory", engine.Directories())
	f.registerLogin(cmd)
	f.registerServer(cmd)
	return cmd
}

// registerServer adds the flags that `check mcp` and `call` share. Each has its own --revision.
func (f *mcpFlags) registerServer(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.trust.AllowHTTP, "allow-http", false, "allow plain http: to other hosts than this machine")
	flags.StringSliceVar(&f.options.Clients, "client", nil, "count only what client `NAME` loses: all, "+strings.Join(engine.Clients(), ", "))
	flags.StringArrayVar(&f.options.Ignore, "ignore", nil, "waive `RULE[:SUBJECT]`, for a tool, prompt or request; its findings become notes")
	flags.BoolVar(&f.verbose, "verbose", false, "show each request, the server's error messages and its stderr, on stderr")
	flags.StringArrayVar(&f.options.HeaderEnv, "header-env", nil, "send a header with the value of a variable, as `NAME=VARIABLE`")
	completeWith(cmd, "revision", engine.Revisions())
	completeWith(cmd, "client", engine.Clients())
	f.network.register(cmd)
	f.output.register(cmd)
	f.output.policy.register(cmd)
}

// engineOptions joins the flags with the files that they name: the policy and the certificates.
func (f *mcpFlags) engineOptions(cmd *cobra.Command) (options engine.Options, err error) {
	if err := f.output.policy.read(cmd); err != nil {
		return options, err
	}
	options = f.options
	f.output.policy.fillOptions(cmd, &options)
	options.Timeout, options.Proxy = f.network.timeout, f.network.proxy
	options.ExtraCAs, err = f.network.prepare(cmd)
	return options, err
}

func (a *app) checkMCP(cmd *cobra.Command, args []string, f *mcpFlags) error {
	options, err := f.engineOptions(cmd)
	switch {
	case err != nil:
		return err
	case options.Jobs < 1:
		return usageError(cmd, "--jobs must be at least 1")
	case cmd.Flags().Changed("pin") && options.PinFile == "": // an unset variable must not turn the gate off
		return usageError(cmd, "--pin needs the path of a file")
	case options.ShowChanges && options.PinFile == "":
		return usageError(cmd, "--show-changes needs a pin to compare with: pass --pin FILE")
	}
	targets, err := sys.Await(cmd.Context(), func() ([]engine.Target, error) { return f.targets(cmd, args) })
	if err != nil {
		return err
	}
	inputs := slices.Concat(f.toolFiles, f.targetFiles, f.configFiles, []string{f.network.caFile})
	for _, target := range targets {
		inputs = append(inputs, target.Files()...)
	}
	if err := f.output.prepare(cmd, inputs...); err != nil {
		return err
	}

	a.withholdBadge(f)

	waiting := a.startProgress("waiting for the server")
	if f.verbose {
		waiting.stop() // the log takes its place
		options.Verbose = a.stderr
	}
	if len(targets) > 1 {
		options.Progress = func(done int) { waiting.set(fmt.Sprintf("checked %d of %d targets", done, len(targets))) }
		options.Progress(0)
	}
	run := f.output.newRun(cmd)
	err = engine.Check(cmd.Context(), run, targets, options)
	waiting.stop()
	return a.publish(f.output, run, nameHeaderFlag(cmd, err))
}

// targets returns the URLs, then the command, then the targets of each kind of file.
func (f *mcpFlags) targets(cmd *cobra.Command, args []string) ([]engine.Target, error) {
	urls, command := args, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		urls, command = args[:dash], args[dash:]
		if len(command) == 0 || command[0] == "" {
			return nil, usageError(cmd, "the server's command is missing after --")
		}
	}
	var targets []engine.Target
	for i, address := range urls {
		target, err := engine.URL(address, f.trust)
		if looksLikeCommandOrFile(address) {
			return nil, usageError(cmd, "argument %d is not a URL; put a stdio command after --, and a file after --tools, --targets or --config", i+1)
		}
		if err != nil {
			return nil, usageError(cmd, "the URL in argument %d cannot be used: %w", i+1, err)
		}
		targets = append(targets, target)
	}
	if command != nil {
		targets = append(targets, engine.Command(command[0], command[1:]...))
	}

	readTools := func(path string, _ engine.Trust) ([]engine.Target, error) {
		target, err := engine.ReadTools(path)
		return []engine.Target{target}, err
	}
	for _, source := range []struct {
		flag  string
		paths []string
		read  func(string, engine.Trust) ([]engine.Target, error)
	}{{"tools", f.toolFiles, readTools}, {"targets", f.targetFiles, engine.ReadTargets}, {"config", f.configFiles, engine.ReadConfig}} {
		for _, path := range source.paths {
			read, err := source.read(path, f.trust)
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", source.flag, err)
			}
			targets = append(targets, read...)
		}
	}
	if len(targets) == 0 {
		return nil, usageError(cmd, "name a server: a URL, a command after --, or --tools, --targets or --config")
	}
	return targets, nil
}

// looksLikeCommandOrFile catches `check mcp node server.js`, whose words would
// otherwise be looked up as host names.
func looksLikeCommandOrFile(arg string) bool {
	if strings.Contains(arg, "://") {
		return false
	}
	host, _, hasPath := strings.Cut(arg, "/")
	isFile := func(extension string) bool { return !hasPath && strings.HasSuffix(strings.ToLower(arg), extension) }
	isRelativePath := strings.Trim(host, ".") == ""
	isBareWord := !strings.ContainsAny(host, ".:") && host != "localhost"
	extensions := []string{
		".json", ".jsonc", ".toml", ".yaml", ".yml", ".code-workspace", ".csv", ".tsv", ".txt",
		".js", ".mjs", ".cjs", ".ts", ".py", ".exe",
	}
	return isRelativePath || isBareWord || slices.ContainsFunc(extensions, isFile)
}
