// Package answers keeps what work on the controller has yielded, so that compiling can stay pure.
//
// The compiler puts each [Request] to a [Source]. Under "rolec prepare" that does the work and
// records it, and everywhere else it only replays. The records are the trace of one run of
// the playbook on the controller: the last one in which there was anything to do.
package answers

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Kind is a kind of work.
type Kind string

// The kinds of work.
const (
	// Task is a call of a module on the controller, and Get one that is a plain GET.
	Task Kind = "task"
	Get  Kind = "get"
	// Look is a look at a path. The compiler can do that itself, but work that
	// comes later in the playbook may have changed what was there.
	Look Kind = "look"
	// Pin is the digest of a download that the nodes make in the controller's place. It is kept in rolec.lock, and no Source is asked.
	Pin Kind = "pin"
)

// Question is all that an answer depends on, but for files. It is the same on any machine that has the project.
type Question struct {
	Kind Kind
	// Subject is what people know it by: a task's title, a URL, a plugin's name.
	Subject string
	// Given is the rest, as JSON that is written the same way each time.
	Given json.RawMessage
}

// Key identifies a Question.
type Key string

// Key returns the question's.
func (q Question) Key() Key {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", q.Kind, q.Subject, q.Given))
	return Key(hex.EncodeToString(sum[:]))
}

// Answer is what the work has yielded.
type Answer struct {
	// Value is JSON. For a task it is the module's result, whether that has failed or not.
	Value json.RawMessage
	// Failure says why there is no Value, as when a plugin has raised an error.
	Failure string
	// Secret says that it is kept in secrets/.
	Secret bool
	// Changed says that the task changed something on the controller, in the last run that had anything to do.
	Changed bool
	// Stamp is random, and is replaced when the task's result or its files turn out otherwise than before.
	Stamp string
	// Made lists those of Request.Files that the work has created or changed.
	Made []string
}
