package config

import (
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// What tells a script among the arguments of a command.
const (
	// interpreters run the file that their first argument names, and launchers run a package
	// or another program.
	interpreters = "node python py bun deno tsx ts-node ruby php perl sh bash zsh java dotnet"
	launchers    = "npx bunx uv poetry pipenv env"
	// A flag of codeFlags takes the place of a script, and one of moduleFlags names a module.
	// After one of folderFlags, the script may be sought in another folder.
	folderFlags      = "-C --cwd --chdir --directory"
	codeFlags        = "-c -e -m -p --eval --print --module -cp -classpath --package --from"
	moduleFlags      = "-r --require --import --loader --experimental-loader --with"
	plainFlags       = "-u -y -B -jar --yes --"
	scriptExtensions = ".js .mjs .cjs .ts .mts .py .rb .php .pl .sh .jar .dll"
)

// checkScript loses a server whose interpreter is given a file that does not exist.
func (r *reader) checkScript(words []filledText) {
	folder, runner := r.e.Dir, programName(words[0].text)
	if !lists(interpreters, runner) && !lists(launchers, runner) {
		return
	}
	for i := 1; i < len(words); i++ {
		word, before := words[i].text, words[i-1].text
		flag, _, _ := strings.Cut(word, "=")
		isScript := lists(scriptExtensions, filepath.Ext(word))
		mayBeValue := i > 1 && strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && !lists(plainFlags, before)
		switch {
		case words[i].gap == askedFor, lists(codeFlags, word), isShellCode(runner, word), lists(folderFlags, flag) && word != "--directory":
			return
		case before == "--directory" && !isFolder(under(folder, word)):
			r.e.lose(r.missing(words[i], check.Textf("the folder in argument %d", i)))
			return
		case before == "--directory":
			folder = under(folder, word)
		case strings.Contains(word, "://"), strings.HasPrefix(word, "npm:"), strings.HasPrefix(word, "jsr:"):
			return
		case strings.HasPrefix(word, "-"), lists(moduleFlags, before), word == "run", mayBeValue && !isScript:
		case lists(interpreters, programName(word)) && !isScript:
			runner = programName(word)
		default:
			// The name of a package can look like that of a script.
			isPath := isScript || strings.ContainsAny(word, `/\`) || words[i].gap != noGap
			isFile := (isPath && lists(interpreters, runner)) || (isScript && runner == "uv")
			path := under(folder, word)
			switch {
			case !isFile:
			case exists(path), exists(path + ".js"), exists(path + ".ts"):
				r.vet(word)
			case len(r.lookUp(word, r.environ["PATH"])) == 0: // a shell looks there next
				r.e.lose(r.missing(words[i], check.Textf("the script in argument %d", i)))
			}
			return
		}
	}
}

// isShellCode reports whether a flag such as -lc makes a shell run its next argument.
func isShellCode(runner, word string) bool {
	return strings.HasSuffix(runner, "sh") && strings.HasPrefix(word, "-") && strings.Contains(word, "c")
}

// programName returns a program's name without its folder and version, as python for /bin/python3.12.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), "0123456789.")
}
