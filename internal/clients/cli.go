package clients

// CLI says how dryfit runs an agent CLI.
type CLI struct {
	// Offline turns off updates and usage reports, and answers the questions of a first
	// start for the temporary repository alone.
	Offline Recipe
	Replay  Replay
}

// Replay says how to ask a CLI which tools it offers its model.
type Replay struct {
	// Args ask for one answer to a prompt on stdin.
	Args []string
	Env  map[string]string
	// Prefix starts the name that the model sees of a server's tools.
	Prefix string
	// Withheld are names that the CLI leaves out only because nobody can approve a call.
	Withheld []string

	// File is the configuration, as a path from the home, and Entry one server in it.
	// In Prefix and Entry, {key} stands for the server's key. In Entry, {program}, {args}
	// and {command}, which is both, stand for JSON values.
	File, Entry string
	// Remote is the entry of a server at {url}. Only a CLI that judges a list differently
	// over HTTP has one. It then gets each recording over the server's own transport.
	Remote string
	// List is the member of a JSON file that holds the entries. Without one the file is
	// text: it starts with Preamble, and the entries go at its end.
	List, Preamble string
}

// Adapter holds the data of a built-in adapter.
type Adapter struct {
	// These are templates of arguments: for a prompt among them, for one on stdin, and for
	// a session. A nil one is not offered. None has a flag that skips permission prompts.
	OneShot, Stdin, Session []string
	// Dialogs are the patterns by which the CLI's dialogs are known.
	Dialogs []string
	// Restarts means that the CLI starts again once its trust dialog is answered. It then
	// submits a prompt in its arguments a second time.
	Restarts bool
}

// These replace a CLI's own wait for a server in a replay, so that a busy machine does
// not look like a lost server.
const (
	patientSeconds      = "45"
	patientMilliseconds = patientSeconds + "000"
)
