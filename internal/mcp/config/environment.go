package config

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

var errDotenvSyntax = errors.New("it has a line that is not NAME=value, or a quote that is never closed")

// readDotenv adds the variables of the files that the client loads by itself.
func (s *survey) readDotenv() {
	start := s.config.Start
	if s.named != "" || start.Dotenv == nil {
		return
	}
	isFirst := true
	for _, folder := range append(s.parents(), s.home) {
		isHome := folder == s.home || folder == s.realHome
		for _, name := range start.Dotenv {
			path := filepath.Join(folder, name)
			isWanted := isFirst || (isHome && start.HomeDotenv)
			if folder == "" || !isWanted || !exists(path) {
				continue
			}
			isFirst, s.inputs = false, append(s.inputs, path)
			variables, _ := parseDotenv(path) // the clients take what they can of it
			for name, value := range variables {
				s.setVariable(name, value, false, !isHome)
			}
		}
	}
}

// setVariable records a variable that one of the client's files gives.
func (s *survey) setVariable(name, value string, replaces, fromProject bool) {
	name = s.canonical(name)
	if _, isSet := s.environ[name]; s.seesMachine && (replaces || !isSet) {
		s.environ[name] = value
		s.unvettedVariables = s.unvettedVariables || (fromProject && s.trustOf(s.Dir) != trusted)
	}
}

// parseDotenv returns the variables in a file, or as many as come before an error.
func parseDotenv(path string) (map[string]string, error) {
	text, err := readRegular(path, maxEnvFile)
	if err != nil {
		return nil, err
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
		return env, sys.ErrEncoding
	case err != nil:
		return env, errDotenvSyntax
	}
	return env, nil
}

// readEnvFile returns the variables in the entry's envFile.
func (r *reader) readEnvFile() map[string]string {
	e := r.e
	if e.EnvFile == "" || !r.seesMachine {
		return nil
	}
	if r.isOnNetwork(e.EnvFile) && r.named == "" {
		e.skip(check.Textf(`its "envFile" is on another machine`))
		return nil
	}
	env, err := parseDotenv(e.EnvFile)
	switch {
	case err == nil:
		return env
	case errors.Is(err, errDotenvSyntax):
		e.skip(check.Textf(`its "envFile" has a line that is not NAME=value, or a quote that is never closed`))
		return env
	case errors.Is(err, fs.ErrNotExist):
		e.lose(ruleEnvFile.At(nowhere, `its "envFile" does not exist, so %s does not start the server`, r.client.Title))
	case errors.Is(err, sys.ErrEncoding):
		e.lose(ruleEnvFile.At(nowhere, `its "envFile" is not UTF-8 text; save the file as UTF-8`))
	default:
		e.lose(ruleEnvFile.At(nowhere, `its "envFile" cannot be read, or passes the limit of %s`, sys.FormatSize(maxEnvFile)))
	}
	e.skip(check.Textf("its entry cannot be used"))
	return nil
}

// readEnvironment lays env over the envFile, and both over what the client passes on.
// It returns the server's PATH.
func (r *reader) readEnvironment() string {
	e, start, given := r.e, r.config.Start, map[string]string{}
	maps.Copy(given, r.readEnvFile())
	for name, value := range r.get(roleEnv).Members() {
		name = strings.Clone(r.canonical(name))
		filled := r.fill(wordOf(value), "env")
		r.noteGap(filled, "its variable", name)
		switch {
		case lists(start.Drops, name):
			finding := ruleNoEffect.At(nowhere, "%s does not let an entry set %s", r.client.Title, name)
			e.add(withFix(finding, "Set it in a script that starts the server."))
		case value.Kind() == jsondoc.Null:
			e.Unset = append(e.Unset, name)
			delete(given, name)
		case name == "PATH" && start.AppendsPath:
			given[name] = cmp.Or(given[name], r.environ[name]) + string(filepath.ListSeparator) + filled.text
		default:
			given[name] = filled.text
		}
	}
	for _, name := range stringsOf(r.get(roleNeeded)) { // Goose looks in its keyring next
		if given[name] == "" && r.variable(name) == "" {
			e.skip(check.Textf("it needs %s, which has no value here", variableName(name)))
		}
	}
	r.inherit(given)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		e.Env = append(e.Env, name+"="+given[name])
		r.filledIn += len(given[name])
	}
	return cmp.Or(given["PATH"], r.environ["PATH"])
}

// inherit adds what the client's own files set, and lists what the client holds back.
func (r *reader) inherit(given map[string]string) {
	e, forwarded := r.e, map[string]bool{}
	for _, item := range r.get(roleForwarded).Items() {
		name := cmp.Or(item.Str(), item.Get("name").Str())
		forwarded[r.canonical(name)] = true
		if r.variable(name) == "" {
			r.noteGap(filledText{gap: unset, variable: variableName(name)}, "its list", r.name(roleForwarded))
		}
	}
	if r.withheld == nil {
		r.sortEnvironment()
	}
	for _, name := range r.added {
		if _, isGiven := given[name]; !isGiven && r.filledIn <= maxFilledIn {
			given[name] = r.environ[name]
			r.filledIn += len(name)
		}
	}
	// Most entries share one list.
	e.Withheld = r.withheld
	isPassed := func(name string) bool {
		_, isGiven := given[name]
		return isGiven || forwarded[name]
	}
	if slices.ContainsFunc(e.Withheld, isPassed) {
		e.Withheld = slices.DeleteFunc(slices.Clone(e.Withheld), isPassed)
	}
}

// sortEnvironment works out which variables the client adds for every server, and which it holds back.
func (s *survey) sortEnvironment() {
	start := s.config.Start
	s.withheld = []string{}
	for _, name := range slices.Sorted(maps.Keys(s.environ)) {
		isSecret := slices.ContainsFunc(strings.Fields(start.Withholds), func(word string) bool {
			return strings.Contains(strings.ToUpper(name), word) && !strings.HasPrefix(name, "GEMINI_CLI_")
		})
		value, isInherited := s.inherited[name]
		switch isHeld := isSecret || (start.Passes != "" && !lists(start.Passes, name)); {
		case isHeld && isInherited:
			s.withheld = append(s.withheld, name)
		case !isHeld && (!isInherited || value != s.environ[name]):
			s.added = append(s.added, name)
		}
	}
}
