package contract

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// maxOfflineMembers is the limit on the variables of a recipe, and on its files.
const maxOfflineMembers = 256

// ReadOffline reads the "offline" object of a manifest, or the same object in a file of its own.
func ReadOffline(object Object) clients.Recipe {
	object.Only("env", "files", "args")
	offline := clients.Recipe{
		Env: object.stringMap("env"), Files: object.stringMap("files"), Args: object.Strings("args"),
	}
	for _, name := range slices.Sorted(maps.Keys(offline.Env)) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			object.Fail("env", "has a key that is not the name of a variable; write {\"NAME\": \"value\"}")
		}
		checkProcessText(object, "env."+name, offline.Env[name])
	}
	for _, arg := range offline.Args {
		checkProcessText(object, "args", arg)
	}
	for _, name := range slices.Sorted(maps.Keys(offline.Files)) {
		checkHomePath(object, name, offline.Files)
		checkPlaceholder(object, "files."+name, offline.Files[name])
	}
	return offline
}

func (o Object) stringMap(key string) map[string]string {
	value := o.member(key, jsondoc.Object, "an object of strings")
	if !value.Exists() {
		return nil
	}
	members, texts := o.Part(value, key), map[string]string{}
	members.Unique()
	for name := range value.Members() {
		if len(texts) == maxOfflineMembers {
			o.Fail(key, "has more members than the limit of %d", maxOfflineMembers)
			return nil
		}
		members.Require(name)
		texts[name] = members.String(name)
	}
	return texts
}

func checkProcessText(object Object, key, text string) {
	if strings.Contains(text, "\x00") {
		object.Fail(key, "holds a NUL character, which no process can receive")
	}
	checkPlaceholder(object, key, text)
}

// checkPlaceholder refuses a slip that would leave the CLI with no address.
// Other text in braces is literal.
func checkPlaceholder(object Object, key, text string) {
	for _, found := range regexp.MustCompile(`(?i)\{ ?model[-_]?ur[li] ?\}`).FindAllString(text, -1) {
		if found != "{modelUrl}" {
			object.Fail(key, "has the misspelt placeholder %s; write {modelUrl}", found)
		}
	}
}

// checkHomePath applies the same rules on every system, since a manifest is shared between them.
func checkHomePath(object Object, name string, files map[string]string) {
	parts := strings.Split(name, "/")
	isOdd := func(part string) bool { return part == "" || part == ".." || strings.ContainsAny(part, "\\:\x00") }
	if slices.ContainsFunc(parts, isOdd) || parts[0] == "~" || parts[len(parts)-1] == "." {
		object.Fail("files", "has the key %q, which must be a file's path from the empty home, "+
			"with slashes, such as .acme/config.json", name)
		return
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, isFile := files[folder]; isFile {
			object.Fail("files", "has %q both as a file and as a folder", folder)
		}
	}
}
