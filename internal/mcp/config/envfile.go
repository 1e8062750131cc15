package config

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys"
)

const maxEnvFile = 1 << 20

// readEnvFile returns the variables in an entry's envFile. An empty path has none.
func (e *entryReader) readEnvFile(path string) map[string]string {
	if path == "" {
		return map[string]string{}
	}
	text, err := sys.ReadFile(path, maxEnvFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.reject(ruleEnvFile.At(nowhere, `its "envFile" does not exist, so %s does not start the server`, e.client.name))
	case err != nil:
		e.reject(ruleEnvFile.At(nowhere, `its "envFile" cannot be read, or passes the limit of %s`, sys.FormatSize(maxEnvFile)))
	}

	// The library expands $NAME, and the clients do not. Text has no NUL, so that can stand in.
	env, err := godotenv.Unmarshal(strings.ReplaceAll(strings.ToValidUTF8(string(text), "\uFFFD"), "$", "\x00"))
	delete(env, "")
	valuesDecoded := !slices.Contains(text, 0)
	for name, value := range env {
		env[name] = strings.ReplaceAll(value, "\x00", "$")
		valuesDecoded = valuesDecoded && sys.IsDecoded(env[name])
	}
	switch {
	case !valuesDecoded && !sys.IsText(text):
		e.reject(ruleEnvFile.At(nowhere, `its "envFile" is not UTF-8 text; save the file as UTF-8`))
	case err != nil:
		e.skip(check.Textf(`its "envFile" has a line that is not NAME=value, or a quote that is never closed`))
	}
	return env
}
