// Package jssdk is the Contract v1 SDK for JavaScript: the module that authors
// import, the host that serves their adapters, and the helper process that answers
// the module's questions, so that the rules exist only in Go.
package jssdk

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
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/adapter/builtin"
	"github.com/dryfit/dryfit/internal/kit/invoke"
)

//go:embed node/*.mjs
var embedded embed.FS

// StartVariable names the variable of [HostEnvironment] whose URL a host imports.
const StartVariable = "DRYFIT_NODE_START"

// HostEnvironment returns the variables that make Node.js the host of a module.
// They hold its files as data: URLs, so that none has to be written to disk. The
// host takes them out again.
func HostEnvironment(module string) ([]string, error) {
	files, err := sources(module, "")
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

// sources returns the JavaScript files by name, with the facts filled in. module is
// the adapter to host, and lock the file that helpers hold; either may be empty.
func sources(module, lock string) (map[string][]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("dryfit cannot find its own executable: %w", err)
	}
	var builtins []adapter.Definition
	for _, descriptor := range builtin.All() {
		builtins = append(builtins, descriptor.Definition())
	}
	// All of this is plain data, and the files are embedded, so nothing below can fail.
	facts, _ := json.Marshal(map[string]any{
		"helper": self, "helperArgs": []string{helperArgument, lock}, "module": module, "builtins": builtins,
		"contractVersion": adapter.ContractVersion, "kitVersion": adaptertest.KitVersion,
		"marker": adaptertest.Marker, "prompt": adaptertest.DefaultPrompt, "timeoutMs": invoke.DefaultTimeout.Milliseconds(),
	})
	literal, _ := json.Marshal(string(facts))
	names, _ := fs.Glob(embedded, "node/*")
	files := map[string][]byte{}
	for _, name := range names {
		files[path.Base(name)], _ = embedded.ReadFile(name)
	}
	files["facts.mjs"] = bytes.Replace(files["facts.mjs"], []byte("'FACTS'"), literal, 1)
	return files, nil
}
