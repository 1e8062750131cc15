package suite

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// These names break an adapter that builds a shell string, and are legal on Windows.
	rootName = "repo & $x [1] (a;b)"
	binName  = "tools & $y [2]"
)

// Fixture is a temporary Git repository and a fake agent. It must be cleaned up.
type Fixture struct {
	adapter.Fixture
	base string
}

// NewFixture makes a fixture whose fake agent runs on node, or else is this binary.
func NewFixture(node string) (*Fixture, error) {
	base, err := sys.ScratchDir("dryfit-adapter-")
	if err != nil {
		return nil, adapter.Errorf(adapter.CodeFixtureFailed, "", "%w", err)
	}
	f := &Fixture{base: base}
	if err := f.populate(node); err != nil {
		err = errors.Join(err, f.Cleanup())
		return nil, adapter.Errorf(adapter.CodeFixtureFailed, "", "the fixture cannot be made: %w", err)
	}
	return f, nil
}

func (f *Fixture) populate(node string) error {
	root, script := filepath.Join(f.base, rootName), filepath.Join(f.base, binName, fakeScriptName)
	f.Fixture = adapter.Fixture{
		Root: root, Command: node, Script: script, Prefix: []string{script},
		Marker: Marker, Prompt: DefaultPrompt, Repository: true,
	}
	err := errors.Join(sys.InitRepository(root), os.Mkdir(filepath.Dir(script), 0o700),
		os.WriteFile(script, fakeScript, 0o600))
	if err == nil && node == "" {
		f.Command, err = linkSelf(filepath.Dir(script))
	}
	return err
}

// linkSelf gives the running binary a name in dir under which it is the fake.
func linkSelf(dir string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	link := filepath.Join(dir, fakeCommandName)
	if runtime.GOOS == "windows" {
		link += ".exe"
	}
	// Windows needs a privilege for links, and Wine claims to make one and does not.
	_ = os.Symlink(self, link)
	if _, err := os.Stat(link); err != nil {
		return self, nil // the prefix is enough
	}
	return link, nil
}

// Cleanup removes the fixture, and returns nil only once it is gone. It may be
// called again.
func (f *Fixture) Cleanup() error {
	if err := sys.RemoveScratch(f.base); err != nil {
		return adapter.Errorf(adapter.CodeFixtureFailed, "", "the fixture cannot be removed: %w", err)
	}
	return nil
}

// environment is all that the fake agent gets of this process's.
func (f *Fixture) environment() []string {
	env := []string{"HOME=" + f.base, "TMPDIR=" + f.base}
	// Without these, the same binary that runs here may not start.
	for _, name := range []string{"SystemRoot", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
