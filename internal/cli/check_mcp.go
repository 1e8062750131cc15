package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/mcpcheck"
)

func mcpPart() part {
	return part{
		checks: func(a *app) []*cobra.Command { return []*cobra.Command{a.checkMCPCommand()} },
		rules:  mcpcheck.Rules,
		demo:   (*app).demoMCP,
	}
}

// mcpFlags are the flags of `check mcp`.
type mcpFlags struct {
	toolFiles, targetFiles, configFiles []string

	trust   mcpcheck.Trust
	options mcpcheck.Options
	network networkFlags
	output  outputFlags
}

func (a *app) checkMCPCommand() *cobra.Command {
	var f mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp [URL...] [flags] [-- COMMAND [ARG...]]",
		Short: "Check that any MCP server is sound and has not drifted",
		Long: `Check MCP servers: the transport, the handshake, and every tool, prompt and
resource that they list. The transport and the revision are detected.

It is safe to aim at production: it calls no tool, gets no prompt, reads no
resource and sends no credentials.

` + exitCodeHelp,
		Example: `  dryfit check mcp https://mcp.example/mcp
  dryfit check mcp -- node server.js
  dryfit check mcp --tools tools.json --client openai
  dryfit check mcp https://mcp.example/mcp --pin mcp.pin.json --update-pin
  dryfit check mcp --targets servers.csv --format junit > mcp.xml
  dryfit check mcp --config .vscode/mcp.json --run-commands`,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return a.checkMCP(cmd, args, &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.toolFiles, "tools", nil, "check the tools/list result saved in `FILE`, for a server behind a login")
	flags.StringArrayVar(&f.targetFiles, "targets", nil, "check the URLs in `FILE`: one a line, or a CSV or TSV url column")
	flags.StringArrayVar(&f.configFiles, "config", nil, "check the servers in the `FILE` of Claude, Cursor or VS Code")
	flags.BoolVar(&f.trust.RunCommands, "run-commands", false, "start the stdio servers of --config too")
	flags.BoolVar(&f.trust.AllowHTTP, "allow-http", false, "allow plain http: to other hosts than this machine")
	flags.StringSliceVar(&f.options.Clients, "client", nil, "treat the rules of client `NAME` as review: "+strings.Join(mcpcheck.Clients(), ", "))
	flags.StringArrayVar(&f.options.Ignore, "ignore", nil, "waive `RULE[:TOOL]`; its findings become notes")
	flags.StringVar(&f.options.PinFile, "pin", "", "compare tools, prompts and instructions with the pin `FILE`")
	flags.BoolVar(&f.options.UpdatePin, "update-pin", false, "write the --pin file instead of comparing")
	flags.IntVar(&f.options.Jobs, "jobs", 32, "check `N` targets at a time, at most 4 on one origin")
	completeWith(cmd, "client", mcpcheck.Clients())
	f.network.register(cmd)
	f.output.register(cmd)
	return cmd
}

func (a *app) checkMCP(cmd *cobra.Command, args []string, f *mcpFlags) (err error) {
	options := f.options
	options.Timeout, options.Proxy = f.network.timeout, f.network.proxy
	switch {
	case options.Jobs < 1:
		return usageError(cmd, "--jobs must be at least 1")
	case cmd.Flags().Changed("pin") && options.PinFile == "": // an unset variable must not turn the gate off
		return usageError(cmd, "--pin needs the path of a file")
	}
	if options.ExtraCAs, err = f.network.prepare(cmd); err != nil {
		return err
	}
	targets, err := f.targets(cmd, args)
	if err != nil {
		return err
	}
	inputs := slices.Concat(f.toolFiles, f.targetFiles, f.configFiles, []string{f.network.caFile, options.PinFile})
	if err := f.output.prepare(cmd, inputs...); err != nil {
		return err
	}

	waiting := a.startProgress("waiting for the server")
	if len(targets) > 1 {
		options.Progress = func(done int) { waiting.set(fmt.Sprintf("checked %d of %d targets", done, len(targets))) }
		options.Progress(0)
	}
	report, err := mcpcheck.Run(cmd.Context(), targets, options)
	waiting.stop()
	switch {
	case report == nil:
		return err
	case report.Interrupted:
		return a.publish(f.output, mcpResult(report))
	case report.Outcome == check.Skipped:
		err = errors.New("nothing was checked, because every target was skipped")
	}
	return errors.Join(a.publish(f.output, mcpResult(report)), err)
}

// targets returns the URLs, then the command, then the targets of each kind of file.
func (f *mcpFlags) targets(cmd *cobra.Command, args []string) ([]mcpcheck.Target, error) {
	urls, command := args, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		if urls, command = args[:dash], args[dash:]; len(command) == 0 || command[0] == "" {
			return nil, usageError(cmd, "the server's command is missing after --")
		}
	}
	var targets []mcpcheck.Target
	for i, address := range urls {
		target, err := mcpcheck.URL(address, f.trust)
		if looksLikeCommandOrFile(address) {
			return nil, usageError(cmd, "argument %d is not a URL; put a stdio command after --, and a file after --tools, --targets or --config", i+1)
		}
		if err != nil {
			return nil, usageError(cmd, "the URL in argument %d cannot be used: %s", i+1, err)
		}
		targets = append(targets, target)
	}
	if command != nil {
		targets = append(targets, mcpcheck.Command(command[0], command[1:]...))
	}

	readTools := func(path string, _ mcpcheck.Trust) ([]mcpcheck.Target, error) {
		target, err := mcpcheck.ReadTools(path)
		return []mcpcheck.Target{target}, err
	}
	for _, source := range []struct {
		flag  string
		paths []string
		read  func(string, mcpcheck.Trust) ([]mcpcheck.Target, error)
	}{{"tools", f.toolFiles, readTools}, {"targets", f.targetFiles, mcpcheck.ReadTargets}, {"config", f.configFiles, mcpcheck.ReadConfig}} {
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
	return strings.Trim(host, ".") == "" || !strings.ContainsAny(host, ".:") && host != "localhost" ||
		slices.ContainsFunc([]string{".json", ".jsonc", ".csv", ".tsv", ".txt", ".js", ".mjs", ".cjs", ".ts", ".py", ".exe"}, isFile)
}

func mcpResult(report *mcpcheck.Report) result {
	doc := render.Document{Check: "mcp", Outcome: report.Outcome, Interrupted: report.Interrupted}
	doc.Targets = make([]render.Target, len(report.Targets))
	for i, r := range report.Targets {
		target := render.Target{Name: r.Target, Outcome: r.Outcome, Findings: r.Findings, ElapsedMs: r.ElapsedMs}
		if !r.Name.IsZero() {
			target.Name = check.Textf("%s (%s)", r.Target, r.Name)
		}
		target.Facts = mcpFacts(r)
		if r.Outcome == check.Skipped && len(report.Targets) > 1 { // the table is all that is shown of it
			target.Facts = []check.Text{r.Findings[0].Message}
		}
		if len(report.Targets) == 1 && len(r.ToolNames) > 0 {
			target.Rows = []render.Row{{Label: "clients", Value: clientVerdicts(r.RefusedBy)}}
		} else if len(r.RefusedBy) > 0 {
			target.Facts = append(target.Facts, check.Textf("refused by %s", strings.Join(r.RefusedBy, ", ")))
		}
		doc.Targets[i] = target
	}
	return result{report: report, document: doc, badge: render.MCPBadge, checkedAt: report.CheckedAt}
}

func mcpFacts(r mcpcheck.Result) []check.Text {
	facts := []check.Text{r.ServerName, check.Name(r.ProtocolVersion)}
	if !strings.HasPrefix(r.Target.String(), r.Transport+":") {
		facts = append(facts, check.Name(r.Transport))
	}
	if r.ToolNames != nil {
		facts = append(facts, render.Count(len(r.ToolNames), "tool"))
	}
	return append(facts, elapsed(r.ElapsedMs))
}

func clientVerdicts(refusedBy []string) check.Text {
	var verdicts []check.Text
	for _, client := range mcpcheck.Clients() {
		if slices.Contains(refusedBy, client) {
			verdicts = append(verdicts, check.Textf("✗ %s", client))
		} else {
			verdicts = append(verdicts, check.Textf("✓ %s", client))
		}
	}
	return check.Join(verdicts, "  ")
}
