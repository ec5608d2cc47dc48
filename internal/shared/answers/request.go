package answers

import (
	"encoding/json"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

// Request is a question, with what it takes to answer it.
type Request struct {
	Question
	// Secret says that the question or its answer may hold a secret.
	Secret bool
	Pos    diag.Pos
	// Host is whom the work is for, and Place where in the playbook: the number of a play, and then
	// the index of the task at each depth. Both are empty for what comes before the plays.
	Host  string
	Place []int
	// Dir is the absolute path of the folder to work in.
	Dir string
	// Files are the absolute paths that the work names. Its answer is outdated
	// once one of them is otherwise than "rolec prepare" has left it.
	Files []string
	// Written are those of them that even a review knows the work to write.
	Written []string

	// Errand does a Task or a Get. Shown says what that is, in a line that holds no secret.
	Errand *ir.Errand
	Shown  string
	// Needs has the download of a Pin, after any list of checksums that it takes.
	Needs *artifacts.Needs
	// Seen is the answer to a Look, as things are now.
	Seen json.RawMessage
	// Inventory and Vault do the work of those kinds.
	Inventory *InventoryWork
	Vault     *VaultWork
	// Call does the work that a template asks for.
	Call *Call
	// OnlyRecorded says that no work is to be done for it.
	OnlyRecorded bool
	// Python finds the user's Ansible, for work that takes it. Replaying never calls it.
	Python func() (Python, error)
	// Holds, if set, is asked about a recorded answer, which is Outdated unless it agrees. It is for
	// what only the answer can name, such as the files that a plugin has read, and calls no Source.
	Holds func(Answer) bool
}

// State says whether there is an answer.
type State uint8

// The values of State.
const (
	Missing State = iota
	// Outdated is for one whose files have changed. Answer.Made is then still set.
	Outdated
	Current
)

// Source has answers. It is safe for concurrent use, and gives the same ones throughout a round of the compiler.
type Source interface {
	Answer(Request) (Answer, State)
}

// Maker is a Source that knows the files which work has made without naming them. They are secrets unless git tracks them.
type Maker interface {
	// SideFiles returns their absolute paths.
	SideFiles() []string
}

// Worker is a Source that does work, and so follows the compiler.
type Worker interface {
	Source
	// Begin says that the project is being read afresh, so that all which was asked before was provisional.
	Begin()
	// Abandon is told, in place of compiler.Options.Supply, what a project with errors has asked.
	Abandon([]Asked)
}

// Asked is a request that the compiler has made, and what came of it.
type Asked struct {
	Request
	State State
	// Fatal says that the answer is a failure which the playbook does not survive, and so is not worth keeping.
	Fatal bool
}

// IsDue reports whether "rolec prepare" has yet to answer it. A look at a file is answered without.
func (a Asked) IsDue() bool { return a.State != Current && a.Kind != Look }

// Name returns what messages call the request. It holds no secret.
func (r Request) Name() string {
	if r.Kind == Task || r.Kind == Filter || r.Kind == Test || r.Kind == Lookup {
		return "the " + string(r.Kind) + ` "` + r.Subject + `"`
	} else if r.Kind == Pipe {
		return `the lookup "` + r.Subject + `"`
	} else if r.Kind == Pin {
		return "the download of " + r.Subject
	} else if r.Secret {
		return "a secret " + string(r.Kind)
	}
	return string(r.Kind) + " " + r.Subject
}
