package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/dryfit/dryfit/internal/cli"
)

func writeCompletions(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for shell, extension := range map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"} {
		var script bytes.Buffer
		if code := cli.Run(context.Background(), []string{"completion", shell}, nil, &script, os.Stderr); code != 0 {
			return fmt.Errorf("dryfit completion %s exited with %d", shell, code)
		}
		if err := os.WriteFile(filepath.Join(dir, "dryfit."+extension), script.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// tryPackage unpacks this machine's archive into dir, away from the repository,
// and runs its demo with an empty home and only git on PATH.
func tryPackage(dist, dir string) error {
	archives, _ := filepath.Glob(filepath.Join(dist, "dryfit_*_"+runtime.GOOS+"_"+runtime.GOARCH+".[tz][ai][rp]*"))
	if len(archives) != 1 {
		return fmt.Errorf("%s holds %d archives for this machine, and should hold one", dist, len(archives))
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	tar, path := "tar", dir
	if runtime.GOOS == "windows" {
		// The system's tar reads zip files, and git needs the libraries beside it.
		tar, path = filepath.Join(os.Getenv("SystemRoot"), "System32", "tar.exe"), filepath.Dir(git)
	} else if err := os.Symlink(git, filepath.Join(dir, "git")); err != nil {
		return err
	}
	if err := run(exec.Command(tar, "-xf", archives[0], "-C", dir)); err != nil {
		return err
	}
	for _, arg := range []string{"--version", "demo"} {
		cmd := exec.Command(filepath.Join(dir, programName("dryfit")), arg)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + path, "HOME=" + dir, "USERPROFILE=" + dir, "AppData=" + dir, "TEMP=" + dir}
		if err := run(cmd); err != nil {
			return err
		}
	}
	return nil
}
