package probe

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys"
)

// Command starts a stdio server.
type Command struct {
	// Program is a path, or a name on the PATH that the server gets.
	Program string
	Args    []string
	// Env is added to our own variables, and Unset then takes variables away.
	Env, Unset []string
	Dir        string
}

// environment returns all the variables of the server. It is never nil, which
// package exec would take for "inherit".
func (c Command) environment() []string {
	inherited := (&exec.Cmd{Dir: c.Dir}).Environ() // with PWD set to Dir
	return append([]string{}, sys.WithoutVariables(append(inherited, c.Env...), c.Unset)...)
}

// prepare finds the program. A Windows shim is replaced by the program behind it,
// since cmd.exe would cut an argument at a character such as &.
func (c Command) prepare() (*exec.Cmd, error) {
	env := c.environment()
	program, err := sys.ResolveProgramIn(c.Program, c.Dir, env)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program.Path, slices.Concat(program.Prefix, c.Args)...)
	cmd.Dir, cmd.Env = c.Dir, env
	return cmd, nil
}

// whyNotStarted words an error of [Command.prepare] or of the start, without the
// paths that it holds.
func (c Command) whyNotStarted(err error) check.Text {
	if info, statErr := os.Stat(c.Dir); c.Dir != "" && (statErr != nil || !info.IsDir()) {
		return check.Textf("the command's working folder does not exist")
	}
	isMissing := errors.Is(err, sys.ErrNotFound)
	switch {
	case errors.Is(err, sys.ErrBatchFile):
		return check.Textf("the command is a batch file that only cmd.exe can run: give the program behind it")
	case errors.Is(err, sys.ErrNoNode):
		return check.Textf("the command is a script of Node.js, and node.exe was not found on PATH")
	case isMissing && strings.Contains(c.Program, " "):
		return check.Textf("the command was not found, and it holds a space: give each argument as a word of its own")
	case isMissing && !strings.ContainsAny(c.Program, `/\`):
		return check.Textf("the command was not found on PATH")
	case isMissing:
		return check.Textf("the command was not found")
	case errors.Is(err, fs.ErrNotExist):
		return check.Textf("the interpreter that the command's first line names was not found")
	case errors.Is(err, fs.ErrPermission):
		return check.Textf("the command is not executable: permission denied")
	}
	return check.Textf("the command is not a program that this system can start")
}
