package engine

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// secrets returns what the target is given and no output may repeat.
func (t Target) secrets() secret.Set {
	known := t.credential.HideIn(secret.Set{})
	switch {
	case t.address != nil:
		return known.WithURL(t.address)
	case t.command != nil:
		return known.WithArguments(t.command.Args).WithArguments(t.command.Env)
	}
	return known
}

// hideSecrets takes the secrets out of a result. The server is judged by what it
// really sent, as its clients will judge it, so hiding never changes a verdict.
func hideSecrets(checked *result.Target, secrets secret.Set) {
	hide := func(texts ...*check.Text) {
		for _, text := range texts {
			*text = secrets.HideText(*text)
		}
	}
	hide(&checked.Server.Name)
	for i := range checked.Server.ToolNames {
		hide(&checked.Server.ToolNames[i])
	}
	for _, client := range checked.Clients {
		for i := range client.Tools {
			hide(&client.Tools[i].Tool)
		}
	}
	hideIn := func(findings []check.Finding) {
		for i := range findings {
			hide(&findings[i].Subject, &findings[i].Entry, &findings[i].Pointer, &findings[i].Message)
		}
	}
	hideIn(checked.Findings)
	for _, step := range checked.Steps {
		hideIn(step.Findings)
	}
}
