package task

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

// Status is where a task is in its life.
type Status string

// The statuses of a task.
const (
	Created            Status = "CREATED"
	WaitingImplementer Status = "WAITING_IMPLEMENTER"
	Reviewing          Status = "REVIEWING"
	ChangesRequested   Status = "CHANGES_REQUESTED"
	Approved           Status = "APPROVED"
	Error              Status = "ERROR"
	Stopped            Status = "STOPPED"
)

// action is a change of status, worded to follow "cannot".
type action string

const (
	create         action = "be created"
	dispatch       action = "be dispatched"
	withhold       action = "have its prompt withheld"
	finish         action = "be reported as done"
	finishLate     action = "be reported as done now"
	approve        action = "be approved"
	requestChanges action = "be sent back for changes"
	authorize      action = "be authorized for release"
	fail           action = "fail"
	stop           action = "be stopped"
	resume         action = "be resumed"
)

// transitions is the whole life of a task.
var transitions = map[action]struct {
	from  []Status
	to    Status // empty for "where it left off"
	event string
}{
	create:         {[]Status{""}, Created, "TASK_CREATED"},
	dispatch:       {[]Status{Created, ChangesRequested}, WaitingImplementer, "TASK_DISPATCHED"},
	finish:         {[]Status{WaitingImplementer}, Reviewing, "IMPLEMENTATION_DONE"},
	withhold:       {[]Status{WaitingImplementer}, "", "PROMPT_WITHHELD"},
	finishLate:     {[]Status{Error, Created, ChangesRequested}, Reviewing, "IMPLEMENTATION_DONE"},
	approve:        {[]Status{Reviewing}, Approved, "REVIEW_APPROVED"},
	requestChanges: {[]Status{Reviewing}, ChangesRequested, "CHANGES_REQUESTED"},
	authorize:      {[]Status{Approved}, Approved, "RELEASE_AUTHORIZED"},
	fail:           {[]Status{WaitingImplementer}, Error, "TASK_FAILED"},
	stop:           {[]Status{Created, WaitingImplementer, Reviewing, ChangesRequested, Error}, Stopped, "TASK_STOPPED"},
	resume:         {[]Status{Error, Stopped}, "", "TASK_RESUMED"},
}

var nextSteps = map[Status]string{
	Created:            "run `dryfit task dispatch {id}`",
	ChangesRequested:   "run `dryfit task dispatch {id}`",
	WaitingImplementer: "wait for the agent to run `dryfit task done {id} --round {round}`",
	Reviewing:          "run `dryfit task review {id}` with --approve or --request-changes TEXT",
	Approved:           "run `dryfit task authorize-release {id} --commit {commit}` if it may be released",
	Error:              "run `dryfit task resume {id}`",
	Stopped:            "run `dryfit task resume {id}`",
}

// NextStep says what moves the task on.
func (t Task) NextStep() string {
	step := nextSteps[t.Status]
	switch {
	case t.Release != nil:
		return "release it yourself, since dryfit never pushes, merges or tags"
	case t.Status == Approved && t.Commit == "":
		return "create a new task to release anything, since the agent reported no commit"
	case t.Status == Error && strings.HasSuffix(t.Error, quietCause):
		step = "run `dryfit task done {id} --round {round}` if the work is there, or else `dryfit task resume {id}`"
	}
	commit := sys.ShellWord(string(t.Commit))
	return strings.NewReplacer("{id}", t.ID, "{round}", strconv.Itoa(t.Round), "{commit}", commit).Replace(step)
}

func (r *record) allows(a action) error {
	if slices.Contains(transitions[a].from, r.Status) {
		return nil
	}
	status := string(r.Status)
	if r.Status == Error {
		status += " (" + r.Error + ")"
	}
	return result.Errorf(result.TaskConflict, "%s of agent %s is %s and cannot %s; %s", r.ID, r.AgentID, status, a, r.NextStep())
}

// apply moves the task on and saves it with its event, if the table allows that.
func (r *record) apply(tx *store.Tx, a action, data map[string]any) error {
	if err := r.allows(a); err != nil {
		return err
	}
	switch to := transitions[a].to; {
	case to != "":
		r.Status = to
	case r.DoneRound == r.Round:
		r.Status = Reviewing
	case r.Round > 1:
		r.Status = ChangesRequested
	default:
		r.Status = Created
	}
	if r.Status != Error {
		r.Error, r.Quiet = "", false
	}
	// A stop or a failure does not take the prompt away from a session that holds it.
	if r.Status == Reviewing {
		r.Carrier = ""
	}
	r.Delivering = a == dispatch
	return r.save(tx, transitions[a].event, data)
}
