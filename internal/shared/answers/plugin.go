package answers

import (
	"encoding/json"
	"time"
)

// The kinds of work that templates ask for.
const (
	// Filter, Test and Lookup are calls of plugins in Python.
	Filter Kind = "filter"
	Test   Kind = "test"
	Lookup Kind = "lookup"
	// Plugin notes that one exists outside the project, for the machines that lack it. It takes no work.
	Plugin Kind = "plugin"
	// URL is the lookup url, and Pipe the lookups pipe and lines.
	URL  Kind = "url"
	Pipe Kind = "pipe"
)

// Call is the work of those kinds.
type Call struct {
	// A Pipe has a Command, a URL has a Fetch, and a plugin has Python.
	Command string
	Fetch   *Fetch
	Python  *PythonCall
	// Keep makes the answer to record of what the work has yielded.
	Keep func(Yield) Answer
}

// Fetch is a GET.
type Fetch struct {
	URL     string
	Headers map[string]string
	// User and Password are sent when the server asks for them, or with ForceLogin at once.
	User, Password string
	ForceLogin     bool
	// CAFile, if set, has the only certificates to trust.
	CAFile                                  string
	Insecure, NoProxy, NoNetrc, NoRedirects bool
	Timeout                                 time.Duration
}

// PythonCall is a call of a plugin, as plugin.py takes it. Its values are in the notation that is described there.
type PythonCall struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// Homes are the folders of the playbooks and roles that have plugins, in Ansible's order.
	Homes []string `json:"homes"`
	// Sources, if there are any, are the files of which one is expected to have the plugin.
	Sources []string `json:"sources"`
	// Dir is the folder of the play.
	Dir       string          `json:"dir"`
	Args      json.RawMessage `json:"args"`
	Named     json.RawMessage `json:"named"`
	Variables json.RawMessage `json:"variables"`
	Unset     []string        `json:"unset"`
	// Once says that the answer serves only one use, and so is free to vary.
	Once bool `json:"once"`
	// Plain says that the values, and the result, are JSON with no notation, as a node has them.
	Plain bool `json:"plain"`
}

// Outcome is how a call has ended. At most one of its fields is set, and none if it has failed.
type Outcome struct {
	Value json.RawMessage `json:"value,omitempty"`
	// Undefined says why the result is so.
	Undefined string `json:"undefined,omitempty"`
	// Refusal says what the plugin does that rolec cannot follow.
	Refusal string `json:"refusal,omitempty"`
	// Needs names variables that the plugin reads, and was not given.
	Needs []string `json:"needs,omitempty"`
	// Varies says that the same call may give something else each time.
	Varies bool `json:"varies,omitempty"`
}

// Yield is all that the work of a Call has shown.
type Yield struct {
	Outcome
	// Failure is the error that Ansible raises.
	Failure string `json:"failure"`
	// Output is what a Pipe has printed, or the body of a URL.
	Output []byte `json:"-"`
	// Read has the absolute paths of the files that a plugin has read, but for libraries.
	Read []string `json:"read"`
	// Secret says that it has taken something else from this machine, such as a variable of the environment.
	Secret bool `json:"secret"`
}
