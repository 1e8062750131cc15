package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/doctor"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

type doctorFlags struct {
	clients                       []string
	connect, runCommands, verbose bool
	format, report, failOn        string
}

func (a *app) doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags]",
		Short: "Find out why a client does not show your MCP tools",
		Long: `Find the files of every MCP client for this user and folder, merge them as that
client does, and say for each server whether it will load. If not, say why, in
which file and line, and what to change.

Without --connect it only reads: it starts nothing and opens no connection. The
report is safe to paste into a bug report.

` + exitCodeHelp,
		Example: `  dryfit doctor
  dryfit doctor --client codex --connect
  dryfit doctor --format markdown`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return usageError(cmd, "doctor takes no argument; name a client with --client, or a file with check mcp --config")
			case f.runCommands && !f.connect:
				return usageError(cmd, "--run-commands needs --connect")
			}
			return a.doctor(cmd, f)
		},
	}
	flags, names := cmd.Flags(), clients.Names(doctor.Clients())
	flags.StringSliceVar(&f.clients, "client", nil, "examine only client `NAME`: "+strings.Join(names, ", "))
	flags.BoolVar(&f.connect, "connect", false, "also start or contact each server that loads, and check it")
	flags.BoolVar(&f.runCommands, "run-commands", false, "let --connect use what the files of a project that is not trusted define")
	flags.BoolVar(&f.verbose, "verbose", false, "list every file and rule; with --connect, log each exchange on stderr")
	choiceFlag(cmd, flags, &f.format, "format", "what to print", "text", "json", "markdown")
	flags.StringVar(&f.report, "report", "", "write the JSON report to `PATH`")
	choiceFlag(cmd, flags, &f.failOn, "fail-on", "exit non-zero on this outcome or a worse one", result.FailingOutcomes()...)
	completeWith(cmd, "client", names)
	return cmd
}

func (a *app) doctor(cmd *cobra.Command, f doctorFlags) error {
	// The clients know their working folder without its links.
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	machine := config.Machine{OS: runtime.GOOS, Dir: dir, Environ: os.Environ()}
	report, err := sys.Await(cmd.Context(), func() (*doctor.Report, error) { return doctor.Examine(machine, f.clients) })
	if err != nil {
		return err
	}
	if err := report.NothingFound(); err != nil {
		return err
	}
	if cmd.Flags().Changed("report") {
		if err := checkOutputs(cmd, report.Inputs(), output{"report", f.report}); err != nil {
			return err
		}
	}
	if f.connect {
		if err := a.connect(cmd, report, f, machine.Home()); err != nil {
			return err
		}
	}
	style := render.DoctorStyle{Style: a.style(), Verbose: f.verbose, Home: machine.Home()}
	err = render.Doctor(a.stdout, f.format, report, style)
	if f.report != "" {
		var page bytes.Buffer
		err = errors.Join(err, render.Doctor(&page, "json", report, style), sys.WriteFile(f.report, page.Bytes(), 0o666))
	}
	a.exit = exitCodeOf(&result.Run{Outcome: report.Outcome, Policy: result.Policy{FailOn: check.Outcome(f.failOn)}})
	return err
}

// connect checks the servers that load.
func (a *app) connect(cmd *cobra.Command, report *doctor.Report, f doctorFlags, home string) error {
	servers := report.Connectable(f.runCommands)
	entries := make([]*config.Entry, len(servers))
	for i, server := range servers {
		entries[i] = server.Entry
	}
	waiting := a.startProgress("waiting for the servers")
	defer waiting.stop()
	progress := func(done int) { waiting.set("checked " + result.Count(done, "server").String()) }
	options := engine.Options{Progress: progress}
	if f.verbose {
		waiting.stop() // the log takes its place
		options = engine.Options{Verbose: homelessWriter{a.stderr, home}}
	}
	runs, err := engine.CheckEntries(cmd.Context(), entries, options)
	for i, run := range runs {
		report.Record(servers[i], run.Targets[0], engine.ReportOf(run).Targets[0])
	}
	return err
}

// homelessWriter writes a home folder as ~.
type homelessWriter struct {
	out  io.Writer
	home string
}

func (w homelessWriter) Write(text []byte) (int, error) {
	_, err := w.out.Write(render.WithoutHome(text, w.home))
	return len(text), err
}
