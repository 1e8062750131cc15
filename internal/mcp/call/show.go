package call

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// showCall writes what each group of clients gives its model of one answer.
func (s *session) showCall(step result.Step, c *made, readers []reader, v *verdict, known result.Secrets) {
	if s.show == nil {
		return
	}
	secrets, _ := known.(secret.Set)
	secrets = secrets.WithArguments([]string{c.args.Raw()})
	previews := map[*part]string{}
	var all delivery
	for _, p := range c.answer.parts {
		previews[p] = secrets.HideText(check.Line(secrets.Hide(p.preview))).String()
		all.given = append(all.given, p)
	}

	var views []string
	groups := map[string][]string{}
	for i, r := range readers {
		view := viewOf(v.deliveries[i], previews)
		switch {
		case v.effects[i] == check.CallFails:
			view = "    an error of the client's own, in place of the result\n"
		case r.Result == nil || c.answer.isUnfinished:
			view = "    unknown\n"
		}
		if groups[view] == nil {
			views = append(views, view)
		}
		groups[view] = append(groups[view], r.Name)
	}
	fmt.Fprintf(s.show, "%s, of %s\n", step.Name, step.Call.Tool)
	if whole := viewOf(all, previews); !slices.Contains(views, whole) {
		fmt.Fprintf(s.show, "  the server sent\n%s", whole)
	}
	for _, view := range views {
		fmt.Fprintf(s.show, "  %s\n%s", strings.Join(groups[view], ", "), view)
	}
	fmt.Fprintln(s.show)
}

// viewOf writes a line for each part that arrives.
func viewOf(d delivery, previews map[*part]string) string {
	var view strings.Builder
	for _, p := range d.given {
		line := p.label().String()
		if slices.Contains(d.doubted, p) {
			line += ", if the model takes it"
		}
		if preview := strings.TrimSpace(previews[p]); preview != "" {
			line += ": " + preview
		}
		fmt.Fprintf(&view, "    %s\n", line)
	}
	switch {
	case len(d.given) == 0:
		return "    nothing\n"
	case d.cut != nil && d.cut.Effect == check.Unknown:
		view.WriteString("    perhaps cut\n")
	case d.cut != nil:
		fmt.Fprintf(&view, "    cut, since %s\n", strings.ToLower(d.cut.Summary()))
	}
	return view.String()
}
