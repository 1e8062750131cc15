package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// user is someone who installs the packages in an empty folder, with an empty home
// and a PATH that has git and Node.js but no Go.
type user struct {
	dir string
	env []string
}

func newUser(dir, node string) (user, error) {
	git, errGit := exec.LookPath("git")
	// The shim of a version manager would not work with this PATH and home.
	printed, errNode := exec.Command(node, "-p", "process.execPath").Output()
	node = strings.TrimSpace(string(printed))
	path := filepath.Join(dir, "path")
	err := errors.Join(errGit, errNode, os.MkdirAll(path, 0o755))
	if runtime.GOOS == "windows" {
		path = filepath.Dir(git) + ";" + filepath.Dir(node) // they need the libraries beside them
	} else {
		err = errors.Join(err,
			os.Symlink(git, filepath.Join(path, "git")),
			os.Symlink(node, filepath.Join(path, "node")))
	}
	env := []string{"PATH=" + path, "HOME=" + dir, "USERPROFILE=" + dir, "AppData=" + dir, "TEMP=" + dir}
	return user{dir, env}, err
}

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// Each way to install returns the folder that then holds the commands.

func (u user) installArchive(r release) (string, error) {
	tar, extension := "tar", "tar.gz"
	if runtime.GOOS == "windows" {
		// The system's tar reads zip files.
		tar, extension = filepath.Join(os.Getenv("SystemRoot"), "System32", "tar.exe"), "zip"
	}
	archive := fmt.Sprintf("dryfit_%s_%s_%s.%s", r.version, host.os, host.arch, extension)
	return u.dir, run(exec.Command(tar, "-xf", filepath.Join(r.dist, archive), "-C", u.dir))
}

func (u user) installNPM(r release) (string, error) {
	tarballs, _ := filepath.Glob(filepath.Join(r.dist, "npm", "*.tgz"))
	return filepath.Join(u.dir, "node_modules", ".bin"), u.npmInstall(tarballs...)
}

func (u user) npmInstall(packages ...string) error {
	args := []string{"install", "--save-optional", "--offline", "--no-audit", "--prefix", u.dir}
	return run(u.command("npm", append(args, packages...)...))
}

func (u user) installWheel(r release) (string, error) {
	target, wheels := filepath.Join(u.dir, "python"), filepath.Join(r.dist, "wheels")
	pip := u.command("pip", "install", "--no-index", "--find-links", wheels, "--target", target, "dryfit")
	return filepath.Join(target, "bin"), run(pip)
}

// tryPackages installs each of this machine's packages under dir, and runs it.
func tryPackages(r release, dir string) error {
	ways := []func(user, release) (string, error){user.installArchive, user.installNPM, user.installWheel}
	for i, install := range ways {
		someone, err := newUser(filepath.Join(dir, fmt.Sprint("user", i)), "node")
		if err != nil {
			return err
		}
		bin, err := install(someone, r)
		if err != nil {
			return err
		}
		for _, command := range [][2]string{{"dryfit", "--version"}, {"dryfit", "demo"}, {"dryfit-mcp", "--help"}} {
			if err := run(someone.command(filepath.Join(bin, command[0]), command[1])); err != nil {
				return err
			}
		}
	}
	return nil
}
