// Package rehearsal starts a real agent CLI in an empty home and a temporary
// repository, with a stand-in for its model.
//
// The CLI gets none of the user's files or keys, and proxy variables that lead to a
// refusal. That is no sandbox: the CLI runs with the user's rights, and may ignore them.
package rehearsal

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/sys"
)

// markVariable holds the stage's folder, by which its stray processes are known.
const markVariable = "DRYFIT_REHEARSAL"

// Stage is the surroundings of one start of a CLI. The caller must close it.
type Stage struct {
	// Root is an empty Git repository, and Home holds only the recipe's files.
	Root, Home string
	Model      *Model

	base   string
	recipe clients.Recipe
}

// New sets a stage for a recipe.
func New(offline clients.Recipe) (*Stage, error) {
	base, err := sys.ScratchDir("dryfit-real-")
	if err != nil {
		return nil, err
	}
	standIn, err := StartModel()
	if err != nil {
		return nil, errors.Join(err, sys.RemoveScratch(base))
	}
	s := &Stage{Root: filepath.Join(base, "repo"), Home: filepath.Join(base, "home"), Model: standIn, base: base}
	// A backslash would have to be escaped in a JSON or TOML file, and Windows takes slashes too.
	s.recipe = offline.Expand(standIn.URL(), filepath.ToSlash(s.Home), filepath.ToSlash(s.Root))
	if err := s.furnish(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Stage) furnish() error {
	if err := errors.Join(sys.InitRepository(s.Root), os.Mkdir(s.Home, 0o700), os.Mkdir(s.temp(), 0o700)); err != nil {
		return fmt.Errorf("the temporary folders cannot be made: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(s.recipe.Files)) {
		if err := s.WriteFile(name, s.recipe.Files[name]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) temp() string { return filepath.Join(s.base, "tmp") }

// WriteFile writes a file, and the folders above it, at a path from the home. The path cannot leave the home.
func (s *Stage) WriteFile(name, text string) error {
	home, err := os.OpenRoot(s.Home)
	if err != nil {
		return err
	}
	defer home.Close()
	path := filepath.FromSlash(name)
	if err := home.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("the file %q cannot be written in the empty home: %w", name, err)
	}
	if err := home.WriteFile(path, []byte(text), 0o600); err != nil {
		return fmt.Errorf("the file %q cannot be written in the empty home: %w", name, err)
	}
	return nil
}

// Command returns a command in the stage's repository and environment. program is a
// path, followed by its script if it has one. The recipe's arguments go before args.
func (s *Stage) Command(program []string, args ...string) *exec.Cmd {
	cmd := exec.Command(program[0], slices.Concat(program[1:], s.recipe.Args, args)...)
	cmd.Dir, cmd.Env = s.Root, s.Environment()
	return cmd
}

// Environment returns all the variables that a CLI gets.
func (s *Stage) Environment() []string {
	url := s.Model.URL()
	variables := map[string]string{
		"HOME": s.Home, "USERPROFILE": s.Home,
		"APPDATA": filepath.Join(s.Home, "AppData", "Roaming"), "LOCALAPPDATA": filepath.Join(s.Home, "AppData", "Local"),
		"TMPDIR": s.temp(), "TMP": s.temp(), "TEMP": s.temp(),
		"LANG": "C.UTF-8", "DO_NOT_TRACK": "1",

		"OPENAI_BASE_URL": url + "/v1", "ANTHROPIC_BASE_URL": url, "GOOGLE_GEMINI_BASE_URL": url,
		"OPENAI_API_KEY": clients.MadeUpKey, "ANTHROPIC_API_KEY": clients.MadeUpKey, "GEMINI_API_KEY": clients.MadeUpKey,

		"HTTP_PROXY": url, "HTTPS_PROXY": url, "ALL_PROXY": url, "NO_PROXY": "127.0.0.1,localhost",
		"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": "127.0.0.1,localhost",
	}
	// Without these, a program that is installed may not start.
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value := os.Getenv(name); value != "" {
			variables[name] = value
		}
	}
	maps.Copy(variables, s.recipe.Env)
	variables[markVariable] = s.base
	var environment []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environment = append(environment, name+"="+variables[name])
	}
	return environment
}

// Close ends the stand-in and what is left of the CLI, and removes the folders. It
// returns nil only once they are gone. It may be called again.
func (s *Stage) Close() error {
	sys.KillMarked(markVariable + "=" + s.base)
	s.Model.Close()
	return sys.RemoveScratch(s.base)
}
