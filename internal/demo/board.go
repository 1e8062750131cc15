package demo

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/board"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// sampleScene is a scene of the demo that checks the sample board, after a change.
// The short tour shows only the first of a list.
type sampleScene struct {
	title  string
	change func(*sample.Board)
	want   check.Outcome
}

func (t Tour) playSampleScenes(ctx context.Context, scenes []sampleScene, runCheck func(context.Context, *result.Run, *sample.Server) error) error {
	if !t.inFull {
		scenes = scenes[:1]
	}
	for _, scene := range scenes {
		server, err := serveSample(scene.change)
		if err != nil {
			return err
		}
		err = t.showCheck(ctx, scene.title, scene.want, func(ctx context.Context, run *result.Run) error {
			return runCheck(ctx, run, server)
		})
		server.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func serveSample(change func(*sample.Board)) (*sample.Server, error) {
	return sample.Serve(func(origin string) http.Handler {
		b := sample.NewBoard(origin)
		if change != nil {
			change(b)
		}
		return b
	})
}

func (t Tour) board(ctx context.Context) error {
	return t.playSampleScenes(ctx, []sampleScene{
		{"check board: a sound board", nil, check.Compatible},
		{"check board: a broken board", func(b *sample.Board) {
			b.Discovery["participation"] = sample.Object{"reading": "public"}
			b.Item(2)["date_published"] = "last Tuesday"
			b.AddTools(sample.Tool("delete_message", "Deletes a message.", sample.Object{}))
		}, check.Incompatible},
	}, func(ctx context.Context, run *result.Run, server *sample.Server) error {
		_, err := board.Run(ctx, run, server.Origin, board.Options{ExtraCAs: server.Roots})
		return err
	})
}

// Serve keeps the sample board up until the context ends.
func (t Tour) Serve(ctx context.Context) error {
	server, err := serveSample(nil)
	if err != nil {
		return err
	}
	defer server.Close()
	dir, err := sys.ScratchDir("dryfit-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	caFile := filepath.Join(dir, "ca.pem")
	if err := os.WriteFile(caFile, server.CertPEM, 0o600); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil || filepath.Base(os.Args[0]) == os.Args[0] { // it was found on PATH
		self = "dryfit"
	}
	fmt.Fprintf(t.Out, `The sample board is up at %[1]s. Check it from another terminal:

  %[2]s check board --base-url %[1]s --ca-file %[3]s
  %[2]s check mcp %[1]s/mcp --ca-file %[3]s

Ctrl-C stops it and removes the certificate.
`, server.Origin, sys.ShellWord(self), sys.ShellWord(caFile))
	<-ctx.Done()
	return nil
}
