package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/doctor"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/sys"
)

// madeUpHome holds the files of a home folder with one project, app.
var madeUpHome = map[string]string{
	".claude.json": `{
  "mcpServers": {
    "docs": {"type": "http", "url": "https://docs.example/mcp"},
    "tickets": {"url": "https://tickets.example/mcp"}
  }
}`,
	"app/.mcp.json": `{
  "mcpServers": {
    "database": {"type": "http", "url": "http://localhost:8080/mcp"}
  }
}`,
	".codex/config.toml": `[mcp_servers.docs]
url = "https://docs.example/mcp"

[mcp_servers.notes]
command = "npx -y notes-mcp"
`,
}

func (t Tour) doctor(context.Context) (err error) {
	root, err := sys.ScratchDir("dryfit-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.RemoveScratch(root)) }()
	for name, text := range madeUpHome {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	report, err := doctor.Examine(config.Machine{
		OS: runtime.GOOS, Root: root, Dir: filepath.Join(root, "app"), Environ: []string{"HOME=" + root, "USERPROFILE=" + root},
	}, nil)
	if err != nil {
		return err
	}
	t.heading("doctor: why a client does not show your tools, on a made-up home")
	if err := render.Doctor(t.Out, "text", report, render.DoctorStyle{Style: t.Style}); err != nil {
		return err
	}
	fmt.Fprintln(t.Out)
	if report.Outcome != check.ReviewNeeded {
		return fmt.Errorf("the made-up home came out %s, and should need review", report.Outcome)
	}
	return nil
}
