package check

// Rule is one entry of the catalogue that `dryfit rules` prints.
type Rule struct {
	// ID is stable across releases. It holds neither a level nor a position.
	ID string `json:"id"`
	// Level is the level of the rule's findings unless an option changes it.
	Level Level `json:"level"`
	// Requirement says what is owed.
	Requirement string `json:"requirement"`
	// Source says where the requirement comes from.
	Source string `json:"source"`
	// Revisions lists the protocol revisions that the rule applies to, if any.
	Revisions []string `json:"revisions,omitempty"`
	// Fix says what to do about a finding.
	Fix string `json:"fix"`
	// Examples shows code that breaks the rule, for each schema library that can.
	Examples []Example `json:"examples,omitempty"`
}

// Example is a line of code that breaks a rule, and the line to write in its place.
type Example struct {
	// Library is "zod" or "Pydantic".
	Library string `json:"library"`
	Causes  string `json:"causes"`
	Write   string `json:"write"`
}

// String returns the example as a sentence, with its code between backticks.
func (e Example) String() string {
	return "In " + e.Library + ", write `" + e.Write + "` in place of `" + e.Causes + "`."
}

// Finding is one thing that a check saw.
type Finding struct {
	// Rule is the id of the rule behind the finding.
	Rule  string `json:"rule"`
	Level Level  `json:"level"`
	// Subject says where it was seen, such as items[2].date_published.
	Subject Text `json:"subject,omitzero"`
	// Message says what was seen.
	Message Text `json:"message"`
	// Fix says what to do about it.
	Fix string `json:"fix,omitempty"`
	// Waived marks a finding that the user chose to accept. Its level is [Note].
	Waived bool `json:"waived,omitempty"`
	// Entry names the tool, prompt or request that the finding is about, if there
	// is one. Subject holds that name too.
	Entry Text `json:"-"`
	// Pointer is the JSON Pointer to the place inside Entry, if there is one.
	// Subject ends with it.
	Pointer Text `json:"-"`
	// Clients says which MCP clients the finding harms, and how.
	Clients Harms `json:"clients,omitzero"`
	// Code is the canonical code of a finding about an adapter.
	Code string `json:"-"`
}

// At returns a finding of the rule at subject, which may be the zero Text. The
// message is made as by [Textf].
func (r Rule) At(subject Text, format constant, args ...any) Finding {
	return Finding{Rule: r.ID, Level: r.Level, Subject: subject, Message: Textf(format, args...), Fix: r.Fix}
}

// String returns where the finding was seen and what was seen, on one line.
func (f Finding) String() string {
	if f.Subject.IsZero() {
		return f.Message.String()
	}
	return f.Subject.String() + ": " + f.Message.String()
}
