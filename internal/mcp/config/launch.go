package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// launch is a command as the client would start it.
type launch struct {
	// words are the program and its arguments, and written is the program as the file has it.
	words   []filledText
	written string
	cwd     filledText
	// path is the server's PATH.
	path string
}

// managedFolders are where version managers keep programs, from the home folder.
var managedFolders = []struct{ manager, pattern string }{
	{"nvm", ".nvm/versions/node/*/bin"}, {"fnm", ".local/share/fnm/node-versions/*/installation/bin"},
	{"fnm", ".local/state/fnm_multishells/*/bin"}, {"Volta", ".volta/bin"},
	{"mise", ".local/share/mise/shims"}, {"mise", ".local/share/mise/installs/*/*/bin"},
	{"asdf", ".asdf/shims"}, {"pyenv", ".pyenv/shims"},
}

// checkStart finds what would keep a command from starting, without starting it.
func (r *reader) checkStart(l launch) {
	e, program := r.e, l.words[0].text
	isRelative := strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) && l.words[0].gap == noGap
	switch {
	case l.cwd.gap == askedFor, r.reachesNetwork(l):
	case l.cwd.text != "" && !isFolder(e.Dir):
		e.lose(r.missing(l.cwd, check.Textf(`its "cwd"`)))
	case l.words[0].gap == askedFor, e.File.place.Single && isHostsRuntime(l.written):
	case r.config.Start.CwdTwice && isRelative && under(e.Dir, l.cwd.text) != e.Dir:
		finding := ruleCannotStart.At(nowhere, `%s does not find a relative command from a relative "cwd"`, r.client.Title)
		e.lose(withFix(finding, `Write the command or the "cwd" as a full path.`))
	default:
		if r.checkProgram(l) {
			r.checkScript(l.words)
		}
	}
}

func (r *reader) reachesNetwork(l launch) bool {
	isOnNetwork := func(word filledText) bool { return r.isOnNetwork(word.text) }
	isOwnPath := l.path != r.environ["PATH"]
	return slices.ContainsFunc(l.words, isOnNetwork) || isOnNetwork(l.cwd) ||
		(isOwnPath && slices.ContainsFunc(strings.Split(l.path, ";"), r.isOnNetwork))
}

// isHostsRuntime reports whether the host of a bundle provides a program itself.
func isHostsRuntime(program string) bool { return program == "node" || program == "uv" }

// checkProgram reports whether the client finds the program.
func (r *reader) checkProgram(l launch) bool {
	e, title, program := r.e, r.client.Title, l.words[0]
	found := r.lookUp(program.text, l.path)
	// What is not a plain word may hold an argument or a variable's value.
	subject := check.Textf("its command")
	if program.text == l.written && !strings.ContainsAny(l.written, " \t\r\n=") {
		subject = check.Textf("its command, %s,", r.showCommand(l.written))
	}
	if len(found) > 0 {
		r.checkFound(found, subject)
		if strings.ContainsAny(program.text, `/\`) {
			r.vet(program.text)
		}
		return true
	}
	first, _, hasSpace := strings.Cut(strings.TrimSpace(program.text), " ")
	isPath := strings.ContainsAny(program.text, `/\`)
	isJoined := hasSpace && (!strings.ContainsAny(first, `/\`) || len(r.lookUp(first, l.path)) > 0 || strings.Contains(program.text, " -"))
	isWrapped := len(r.lookUp(strings.Trim(program.text, " \t\r\n\"'"), l.path)) > 0
	switch manager := r.managerWith(program.text); {
	case r.config.Start.Shell && (isWrapped || (isJoined && len(r.lookUp(first, l.path)) > 0)):
		e.skip(check.Textf("its command is a line for a shell, and dryfit uses none"))
	case isWrapped:
		e.lose(withFix(ruleCannotStart.At(nowhere, "its command has spaces or quotes around it"), "Remove them."))
	case strings.Contains(first, "://"):
		e.lose(withFix(ruleCannotStart.At(nowhere, "its command is a URL"), "Write the entry for a remote server, with a URL and no command."))
	case isJoined && !r.config.Start.Shell:
		finding := ruleCannotStart.At(nowhere, "its command has its arguments in the same string, and %s does not split it", title)
		e.lose(withFix(finding, "Write the program alone, and each argument as an item of the list."))
	case isPath && isFolder(under(e.Dir, program.text)):
		e.lose(withFix(ruleCannotStart.At(nowhere, "%s is a folder", subject), "Write the path of the program in it."))
	case isPath && exists(under(e.Dir, program.text)):
		finding := ruleCannotStart.At(nowhere, "%s is not a program that can be run", subject)
		e.lose(withFix(finding, "Make the file executable, or give it as an argument to its interpreter."))
	case isPath || program.gap != noGap:
		e.lose(r.missing(program, subject))
	case manager != "" && r.config.Start.Desktop:
		e.add(ruleLauncher.At(nowhere, "%s comes only from %s, which a desktop application may not load", subject, manager))
	case manager != "":
		finding := ruleCannotStart.At(nowhere, "%s is not on the PATH, though %s has it", subject, manager)
		e.lose(withFix(finding, "Write the program's full path, or start "+title+" from a shell that has loaded "+manager+"."))
	case len(r.lookUp(program.text, r.environ["PATH"])) > 0:
		finding := ruleCannotStart.At(nowhere, "%s is not on the PATH that the entry sets", subject)
		e.lose(withFix(finding, "Add the program's folder to that PATH, or write its full path."))
	default:
		e.lose(withFix(ruleCannotStart.At(nowhere, "%s is not on the PATH", subject), "Install the program, or write its full path."))
	}
	return false
}

func (r *reader) showCommand(command string) string {
	if filepath.IsAbs(command) {
		return r.show(command)
	}
	return command
}

// checkFound judges the places in which a program was found.
func (r *reader) checkFound(found []string, subject check.Text) {
	extension := strings.ToLower(filepath.Ext(found[0]))
	isManaged := func(path string) bool { return r.managerOf(path) != "" }
	switch {
	case r.OS == "windows" && r.config.Start.NoShims && (extension == ".cmd" || extension == ".bat"):
		finding := ruleCannotStart.At(nowhere, "%s is a batch file, and %s starts a command without a shell", subject, r.client.Title)
		r.e.lose(withFix(finding, `Use "cmd" as the command, and start the arguments with "/c" and the program.`))
	case r.config.Start.Desktop && !filepath.IsAbs(r.e.Command) && !slices.ContainsFunc(found, func(path string) bool { return !isManaged(path) }):
		r.e.add(ruleLauncher.At(nowhere, "%s comes only from %s, which a desktop application may not load", subject, r.managerOf(found[0])))
	}
}

// managerOf names the version manager that a program belongs to, if any.
func (r *reader) managerOf(program string) string {
	for _, folder := range managedFolders {
		if matched, _ := filepath.Match(folder.pattern, filepath.ToSlash(strings.TrimPrefix(filepath.Dir(program), r.home+"/"))); matched {
			return folder.manager
		}
	}
	return ""
}

// managerWith names a version manager that has a program, if any.
func (r *reader) managerWith(program string) string {
	if r.home == "" || strings.ContainsAny(program, `/\*?[`) {
		return ""
	}
	for _, folder := range managedFolders {
		if matches, _ := fs.Glob(os.DirFS(r.home), folder.pattern+"/"+program); len(matches) > 0 {
			return folder.manager
		}
	}
	return ""
}

// lookUp returns each program that a command can stand for, in the order of a PATH.
func (r *reader) lookUp(command, path string) []string {
	key := strings.Join([]string{command, path, r.e.Dir}, "\x00")
	found, isKnown := r.programs[key]
	if isKnown || command == "" {
		return found
	}
	folders, extensions := filepath.SplitList(cmp.Or(path, "/usr/bin:/bin")), []string{""}
	if strings.ContainsAny(command, `/\`) {
		folders = []string{""}
	}
	if r.OS == "windows" {
		extensions = strings.Split(strings.ToLower(cmp.Or(r.environ["PATHEXT"], ".com;.exe;.bat;.cmd")), ";")
		if filepath.Ext(command) != "" {
			extensions = append(extensions, "")
		}
	}
	for _, folder := range folders {
		for _, extension := range extensions {
			program := under(r.e.Dir, filepath.Join(folder, command+extension))
			if info, err := os.Stat(program); err == nil && !info.IsDir() && (r.OS == "windows" || info.Mode()&0o111 != 0) {
				found = append(found, program)
			}
		}
		if len(found) > 0 && !r.config.Start.Desktop {
			break
		}
	}
	r.programs[key] = found
	return found
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// missing says why a path leads nowhere.
func (r *reader) missing(path filledText, subject check.Text) check.Finding {
	title, lower := r.client.Title, strings.ToLower(filepath.ToSlash(path.text))
	finding, fix := ruleCannotStart.At(nowhere, "%s does not exist", subject), "Correct the path, or build or install what it names."
	_, hasTilde := cutTilde(path.text)
	switch {
	case path.gap != noGap:
		return r.gapFinding(ruleCannotStart, path, check.Line(strings.TrimSuffix(subject.String(), ",")))
	case hasTilde:
		finding, fix = ruleCannotStart.At(nowhere, "%s starts with ~, which %s does not expand", subject, title), "Write the path in full."
	case strings.Contains(lower, "path/to") || strings.ContainsAny(lower, "<>"):
		finding, fix = ruleCannotStart.At(nowhere, "%s is still the path from an example", subject), "Write the real path on this machine."
	case filepath.IsAbs(path.text):
	case r.config.Start.AtRoot:
		finding, fix = ruleCannotStart.At(nowhere, "%s is a relative path, and %s has no workspace", subject, title), "Write the path in full."
	case r.fields.has("cwd") && r.name(roleCwd) == "":
		finding, fix = ruleCannotStart.At(nowhere, `%s is not found, since %s ignores "cwd"`, subject, title), "Write the path in full."
	default:
		finding = ruleCannotStart.At(nowhere, "%s is not found from the folder in which the server starts", subject)
		fix = "Write the path in full, or build what it names."
	}
	return withFix(finding, fix)
}
