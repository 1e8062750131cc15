package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	formatVersion = 1
	maxFileSize   = 4 << 20
	maxWaivers    = 20_000
)

// policyFile is the content of a policy file. What it does not set is zero.
type policyFile struct {
	Clients, Directories []string
	FailOn               check.Outcome
	MaxTokens            int
	Waivers              []result.Waiver
}

// policyFileNames holds the names that a file may use.
type policyFileNames struct {
	Rules                []check.Rule
	Clients, Directories []string
}

// readPolicyFile reads a policy file, which is JSON with comments. The error matches
// fs.ErrNotExist if the file is missing.
func readPolicyFile(path string, names policyFileNames) (policyFile, error) {
	document, err := sys.ReadJSON(path, maxFileSize)
	if err != nil {
		return policyFile{}, err
	}
	file, err := names.parse(document)
	if err != nil {
		return policyFile{}, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return file, nil
}

// reader checks the value at a place in the file, and stores it.
type reader func(place string, value jsondoc.Value) error

func (n policyFileNames) parse(document jsondoc.Value) (policyFile, error) {
	var file policyFile
	if version, _ := document.Get("version").Int(); version > formatVersion {
		return policyFile{}, fmt.Errorf("its version is %d, and this dryfit reads version %d; upgrade dryfit", version, formatVersion)
	}
	err := readObject("", document, "version", map[string]reader{
		"$schema":     text(func(string) {}),
		"version":     positive(func(int) {}),
		"clients":     list(oneOf(n.Clients, func(name string) { file.Clients = append(file.Clients, name) })),
		"directories": list(oneOf(n.Directories, func(name string) { file.Directories = append(file.Directories, name) })),
		"failOn":      oneOf(result.FailingOutcomes(), func(outcome string) { file.FailOn = check.Outcome(outcome) }),
		"maxTokens":   positive(func(tokens int) { file.MaxTokens = tokens }),
		"waivers":     list(n.waiver(func(waiver result.Waiver) { file.Waivers = append(file.Waivers, waiver) })),
	})
	return file, err
}

func (n policyFileNames) waiver(store func(result.Waiver)) reader {
	return func(place string, value jsondoc.Value) error {
		var waiver result.Waiver
		err := readObject(place+".", value, "rule", map[string]reader{
			"rule":    text(func(id string) { waiver.Rule = id }),
			"subject": glob(&waiver.Subject),
			"place":   glob(&waiver.Place),
			"target":  glob(&waiver.Target),
			"reason":  text(func(string) {}),
			"until":   date(&waiver.Until),
		})
		if err != nil {
			return err
		}
		if !result.HasRule(n.Rules, waiver.Rule) {
			return fmt.Errorf("%s.rule is %q, which is no rule's id; `dryfit rules` lists them", place, check.Name(waiver.Rule))
		}
		store(waiver)
		return nil
	}
}

// readObject gives each member to its reader. The places of the members start with prefix.
func readObject(prefix string, object jsondoc.Value, required string, readers map[string]reader) error {
	if object.Kind() != jsondoc.Object {
		return wrongKind(strings.TrimSuffix(prefix, "."), object, "an object")
	}
	seen := map[string]bool{}
	for key, value := range object.Members() {
		read, known := readers[key]
		if !known {
			keys := strings.Join(slices.Sorted(maps.Keys(readers)), ", ")
			return fmt.Errorf("the key %q is unknown; the keys there are %s", prefix+check.Name(key).String(), keys)
		}
		if seen[key] {
			return fmt.Errorf("the key %q is given twice", prefix+key)
		}
		seen[key] = true
		if err := read(prefix+key, value); err != nil {
			return err
		}
	}
	if !seen[required] {
		return fmt.Errorf("the key %q is missing", prefix+required)
	}
	return nil
}

func wrongKind(place string, value jsondoc.Value, want string) error {
	if place == "" {
		place = "it"
	}
	return fmt.Errorf("%s is %s, and must be %s", place, value.Kind(), want)
}

func list(readItem reader) reader {
	return func(place string, value jsondoc.Value) error {
		if value.Kind() != jsondoc.Array {
			return wrongKind(place, value, "an array")
		}
		for i, item := range value.Items() {
			if i == maxWaivers {
				return fmt.Errorf("%s has more items than the limit of %d", place, maxWaivers)
			}
			if err := readItem(fmt.Sprintf("%s[%d]", place, i), item); err != nil {
				return err
			}
		}
		return nil
	}
}

func text(store func(string)) reader {
	return func(place string, value jsondoc.Value) error {
		if value.Kind() != jsondoc.String {
			return wrongKind(place, value, "a string")
		}
		store(value.Str())
		return nil
	}
}

func oneOf(words []string, store func(string)) reader {
	return func(place string, value jsondoc.Value) error {
		word := strings.ToLower(value.Str())
		if !slices.Contains(words, word) {
			return fmt.Errorf("%s is %s, and must be one of %s", place, check.Name(value.Raw()), strings.Join(words, ", "))
		}
		store(word)
		return nil
	}
}

func positive(store func(int)) reader {
	return func(place string, value jsondoc.Value) error {
		// "20.000" is how some write twenty thousand, so it is not taken for twenty.
		number, isWhole := value.Int()
		if !isWhole || number < 1 || strings.HasSuffix(value.Raw(), ".000") {
			return fmt.Errorf("%s is %s, and must be a whole number above 0, without quotes or separators", place, check.Name(value.Raw()))
		}
		store(int(number))
		return nil
	}
}

// glob refuses an empty string, which would quietly waive every subject.
func glob(into *result.Glob) reader {
	return func(place string, value jsondoc.Value) error {
		if value.Str() == "" {
			return fmt.Errorf(`%s must be a string that is not empty; "*" matches everything`, place)
		}
		*into = result.Glob(value.Str())
		return nil
	}
}

func date(into *time.Time) reader {
	return func(place string, value jsondoc.Value) error {
		day, err := time.ParseInLocation(time.DateOnly, value.Str(), time.UTC)
		if err != nil || day.IsZero() {
			return fmt.Errorf(`%s is %s, and must be a date written as "YYYY-MM-DD"`, place, check.Name(value.Raw()))
		}
		*into = day
		return nil
	}
}
