package kit

import (
	"bytes"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

//go:embed node/*.mjs
var sdkFiles embed.FS

// startVariable names the variable of [hostEnvironment] whose URL a host imports.
const startVariable = "DRYFIT_NODE_START"

// hostEnvironment returns the variables that make Node.js the host of a module.
// They hold its files as data: URLs, so that none has to be written to disk. The
// host takes them out again.
func hostEnvironment(module string) ([]string, error) {
	files, err := sdkSources(module, "")
	if err != nil {
		return nil, err
	}
	var env []string
	for name, source := range files {
		variable := "DRYFIT_NODE_" + strings.ToUpper(strings.TrimSuffix(name, ".mjs"))
		env = append(env, variable+"=data:text/javascript;base64,"+base64.StdEncoding.EncodeToString(source))
	}
	return env, nil
}

// sdkSources returns the JavaScript files by name, with [sdkFacts] filled in.
func sdkSources(module, lock string) (map[string][]byte, error) {
	facts, err := sdkFacts(module, lock)
	if err != nil {
		return nil, err
	}
	// The files are embedded, so nothing below can fail.
	literal, _ := json.Marshal(string(facts))
	names, _ := fs.Glob(sdkFiles, "node/*")
	files := map[string][]byte{}
	for _, name := range names {
		files[path.Base(name)], _ = sdkFiles.ReadFile(name)
	}
	files["facts.mjs"] = bytes.Replace(files["facts.mjs"], []byte("'FACTS'"), literal, 1)
	return files, nil
}

// sdkFacts returns what facts.mjs exports. module is the adapter to host, and lock
// the file that helpers hold; either may be empty.
func sdkFacts(module, lock string) (json.RawMessage, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("dryfit cannot find its own executable: %w", err)
	}
	var builtins []adapter.Definition
	for _, descriptor := range contract.Builtins() {
		builtins = append(builtins, descriptor.Definition())
	}
	return json.Marshal(map[string]any{
		"helper": self, "helperArgs": []string{HelperRole, lock}, "module": module,
		"builtins": builtins, "contractVersion": adapter.ContractVersion,
		"kitVersion": suite.Version, "marker": suite.Marker, "prompt": suite.DefaultPrompt,
		"timeoutMs": contract.DefaultTimeout.Milliseconds(),
	})
}
