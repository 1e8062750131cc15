package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/dryfit/dryfit/internal/cli"
)

// release is what the npm packages and the wheels are made from.
type release struct {
	// root is the repository, and dist the folder that gets the packages.
	root, dist string
	version    string
	// binaries holds the paths of the programs of each platform that was built.
	binaries map[platform][]string
}

// platform is a system and an architecture, by Go's names.
type platform struct{ os, arch string }

var host = platform{runtime.GOOS, runtime.GOARCH}

// platforms says what npm and pip call each platform. The Linux binaries are
// static, so they suit glibc and musl alike. Go 1.26 needs macOS 12.
var platforms = map[platform]struct{ npmOS, npmCPU, wheelTags string }{
	{"linux", "amd64"}:   {"linux", "x64", "manylinux2014_x86_64 musllinux_1_1_x86_64"},
	{"linux", "arm64"}:   {"linux", "arm64", "manylinux2014_aarch64 musllinux_1_1_aarch64"},
	{"darwin", "amd64"}:  {"darwin", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64"}:  {"darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64"}: {"win32", "x64", "win_amd64"},
	{"windows", "arm64"}: {"win32", "arm64", "win_arm64"},
}

// scope says what to package. By default that is a snapshot for every platform.
type scope struct{ hostOnly, tagged bool }

// buildPackages fills dist/. GoReleaser builds each binary once, for every kind of package.
func buildPackages(what scope) (release, error) {
	if err := runGoReleaser(what); err != nil {
		return release{}, err
	}
	built, err := readRelease("dist")
	if err != nil {
		return built, err
	}
	if err := built.pack(); err != nil {
		return built, err
	}
	return built, built.addChecksums()
}

func runGoReleaser(what scope) error {
	config, errConfig := os.ReadFile(".goreleaser.yaml")
	version, errVersion := os.ReadFile("internal/result/VERSION")
	if err := errors.Join(errConfig, errVersion); err != nil {
		return err
	}
	cmd := exec.Command("goreleaser", "release", "--clean", "--config", "-")
	if !what.tagged {
		cmd.Args = append(cmd.Args, "--snapshot")
	}
	if what.hostOnly {
		// Only GoReleaser's paid edition has a flag for this.
		targets := regexp.MustCompile(`goos: .*(\s+)goarch: .*`)
		config = targets.ReplaceAll(config, []byte("goos: ["+host.os+"]${1}goarch: ["+host.arch+"]"))
		if host.os != "linux" {
			cmd.Args = append(cmd.Args, "--skip=nfpm")
		}
	}
	cmd.Stdin = bytes.NewReader(config)
	cmd.Env = append(os.Environ(), "DRYFIT_VERSION="+strings.TrimSpace(string(version)))
	return run(cmd)
}

// readRelease reads GoReleaser's account of what it built.
func readRelease(dist string) (release, error) {
	var metadata struct{ Version string }
	var artifacts []struct{ Type, Goos, Goarch, Path string }
	root, errRoot := os.Getwd()
	err := errors.Join(errRoot,
		readJSON(filepath.Join(dist, "metadata.json"), &metadata),
		readJSON(filepath.Join(dist, "artifacts.json"), &artifacts))
	built := release{root, filepath.Join(root, dist), metadata.Version, map[platform][]string{}}
	for _, artifact := range artifacts {
		if artifact.Type == "Binary" {
			target := platform{artifact.Goos, artifact.Goarch}
			built.binaries[target] = append(built.binaries[target], artifact.Path)
		}
	}
	return built, err
}

// pack writes the npm packages and the wheels.
func (r release) pack() error {
	stage, err := os.MkdirTemp("", "dryfit-stage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := r.packNPM(filepath.Join(stage, "npm")); err != nil {
		return err
	}
	for target := range r.binaries {
		if err := r.packWheel(filepath.Join(stage, target.os+"-"+target.arch), target); err != nil {
			return err
		}
	}
	return nil
}

// addChecksums lists the npm packages and the wheels below GoReleaser's own files.
func (r release) addChecksums() error {
	path := filepath.Join(r.dist, "checksums.txt")
	list, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, pattern := range []string{"npm/*.tgz", "wheels/*.whl"} {
		files, _ := filepath.Glob(filepath.Join(r.dist, pattern))
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(content), filepath.Base(file))
		}
	}
	return os.WriteFile(path, list, 0o644)
}

func writeCompletions(dir string) error {
	for shell, extension := range map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"} {
		var script bytes.Buffer
		if code := cli.Run(context.Background(), []string{"completion", shell}, nil, &script, os.Stderr); code != 0 {
			return fmt.Errorf("dryfit completion %s exited with %d", shell, code)
		}
		if err := writeFile(filepath.Join(dir, "dryfit."+extension), script.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// writeFile is os.WriteFile, and also makes the file's folder.
func writeFile(path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}

func copyInto(dir string, mode os.FileMode, files ...string) error {
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(dir, filepath.Base(file)), content, mode); err != nil {
			return err
		}
	}
	return nil
}
