package task

import (
	"fmt"
	"os"
	"strings"

	"github.com/dryfit/dryfit/internal/sys"
)

// heading is the first line of every prompt of the task.
func (r *record) heading() string { return "Task ID: " + r.ID }

// prompt returns what the agent is told in this round. A session that has had the
// specification gets only the feedback.
func (r *record) prompt(root string, withSpec bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nRound: %d\n\n", r.heading(), r.Round)
	if withSpec || r.Round == 1 {
		fmt.Fprintf(&text, "Specification:\n%s\n\n", r.Spec)
	}
	if r.Round > 1 {
		fmt.Fprintf(&text, "Feedback from the review of round %d:\n%s\n\n", r.Round-1, r.Feedback)
	}
	// The full path, since dryfit need not be on the agent's PATH.
	self, err := os.Executable()
	if err != nil {
		self = "dryfit"
	}
	fmt.Fprintf(&text, "Do not push, merge or tag. When the work is finished, run this command, "+
		"adding --commit SHA if you made a commit:\n%s task done %s --round %d --root %s",
		sys.ShellWord(self), r.ID, r.Round, sys.ShellWord(root))
	return text.String()
}
