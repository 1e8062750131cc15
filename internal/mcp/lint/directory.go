package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// Directories returns the names of the directories that have rules.
func Directories() []string { return []string{"claude", "chatgpt"} }

const (
	sourceClaude  = "Claude's connector directory: review criteria and submission checklist (read 2026-12-25)"
	sourceChatGPT = "ChatGPT apps: submission guidelines (read 2026-12-25)"

	maxClaudeName = 64
)

// directoryRule is what one directory demands of each tool.
type directoryRule struct {
	check.Rule
	directory string
	// judge returns a JSON Pointer into the tool and what is wrong there, or a zero Text.
	judge func(tool jsondoc.Value) (pointer string, problem check.Text)
}

var directoryRules = []directoryRule{
	{directory: "claude", judge: lacksTitle, Rule: check.Rule{
		ID: "directory.claude-title", Level: check.Review, Source: sourceClaude,
		Requirement: "Each tool has a title, of its own or in its annotations.",
		Fix:         "Give the tool a short title for people.",
	}},
	{directory: "claude", judge: lacksSafetyHint, Rule: check.Rule{
		ID: "directory.claude-hints", Level: check.Review, Source: sourceClaude,
		Requirement: "Each tool has readOnlyHint or destructiveHint. Claude decides by them when to ask the user.",
		Fix:         "Set annotations.readOnlyHint to true on a tool that only reads, and annotations.destructiveHint on any other.",
	}},
	{directory: "claude", judge: mixesMethods, Rule: check.Rule{
		ID: "directory.claude-mixed-method", Level: check.Review, Source: sourceClaude,
		Requirement: "No tool both reads and writes by way of a method parameter.",
		Fix:         "Split it into a tool that reads and one or more that write.",
	}},
	{directory: "claude", judge: hasLongName, Rule: check.Rule{
		ID: "directory.claude-name-length", Level: check.Review, Source: sourceClaude,
		Requirement: "A tool's name has at most 64 characters.",
		Fix:         "Shorten the name.",
	}},
	{directory: "claude", judge: contradictsItself, Rule: check.Rule{
		ID: "directory.claude-hints-contradict", Level: check.Review, Source: sourceClaude,
		Requirement: hintsContradict.Requirement, Fix: hintsContradict.Fix,
	}},
	{directory: "chatgpt", judge: contradictsItself, Rule: check.Rule{
		ID: "directory.chatgpt-hints-contradict", Level: check.Review, Source: sourceChatGPT,
		Requirement: hintsContradict.Requirement, Fix: hintsContradict.Fix,
	}},
	{directory: "chatgpt", judge: lacksExplicitHints, Rule: check.Rule{
		ID: "directory.chatgpt-hints", Level: check.Review, Source: sourceChatGPT,
		Requirement: "Each tool sets readOnlyHint, destructiveHint and openWorldHint to true or false.",
		Fix:         "Set all three in the tool's annotations, also where the value is the default.",
	}},
}

func (p *pass) judgeFor(directory string, tools []jsondoc.Value) {
	p.list(toolList, tools, func(_ int, tool jsondoc.Value) {
		if tool.Get("name").Str() == "" {
			return // that is a failure already
		}
		for i := range directoryRules {
			rule := &directoryRules[i]
			if rule.directory != directory {
				continue
			}
			if pointer, problem := rule.judge(tool); !problem.IsZero() {
				p.report(&rule.Rule, at(pointer), worded(problem))
			}
		}
	})
}

func lacksTitle(tool jsondoc.Value) (string, check.Text) {
	if strings.TrimSpace(tool.Get("title").Str()+tool.Get("annotations", "title").Str()) != "" {
		return "", check.Text{}
	}
	return "/title", check.Textf("the tool has no title")
}

// missingHints returns those of the hints that are neither true nor false.
func missingHints(tool jsondoc.Value, hints ...string) []string {
	annotations := tool.Get("annotations")
	return slices.DeleteFunc(hints, func(hint string) bool {
		return annotations.Get(hint).Kind() == jsondoc.Bool
	})
}

func lacksSafetyHint(tool jsondoc.Value) (string, check.Text) {
	if len(missingHints(tool, "readOnlyHint", "destructiveHint")) < 2 {
		return "", check.Text{}
	}
	return "/annotations", check.Textf("has neither readOnlyHint nor destructiveHint")
}

func lacksExplicitHints(tool jsondoc.Value) (string, check.Text) {
	missing := missingHints(tool, "readOnlyHint", "destructiveHint", "openWorldHint")
	if len(missing) == 0 {
		return "", check.Text{}
	}
	return "/annotations", check.Textf("does not set %s", strings.Join(missing, ", "))
}

const contradiction = "says that the tool only reads, and that it is destructive"

func contradict(hints jsondoc.Value) bool {
	return hints.Get("readOnlyHint").IsTrue() && hints.Get("destructiveHint").IsTrue()
}

func contradictsItself(tool jsondoc.Value) (string, check.Text) {
	if !contradict(tool.Get("annotations")) {
		return "", check.Text{}
	}
	return "/annotations", check.Textf(contradiction)
}

func hasLongName(tool jsondoc.Value) (string, check.Text) {
	length := utf8.RuneCountInString(tool.Get("name").Str())
	if length <= maxClaudeName {
		return "", check.Text{}
	}
	return "/name", check.Textf("has %d characters, over the limit of %d", length, maxClaudeName)
}
