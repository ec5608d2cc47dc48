package ir

// Errand is work that one machine does for another, apart from any program of its own. It
// keeps nothing in the state folder, and has no handlers.
type Errand struct {
	// Input (Data), if set, receives what the other machine has sent for it.
	Input *Var
	// Steps stand beside tasks, as a play's do.
	Steps []Step
	// Result is Data. It is evaluated after the steps, even if a task has failed.
	Result Expr
}

// NewAnswer is a Bool: whether the answer that "rolec prepare" has recorded for a task differs from the
// one that this node last applied. That is so until the last play that reads it has succeeded.
type NewAnswer struct {
	// Name identifies the task's call from one revision to the next, and Stamp its answer. Both are hexadecimal.
	Name, Stamp string
	// Title is the task's, for people.
	Title string
	// OnController says whether the task changed anything where it ran.
	OnController bool
}

// AnswerID is the same for each NewAnswer that has one value on a node.
type AnswerID struct{ Name, Stamp string }

// ID leaves out what is only for people, or for the controller.
func (a *NewAnswer) ID() AnswerID { return AnswerID{a.Name, a.Stamp} }

// Type implements Expr.
func (*NewAnswer) Type() Type    { return Bool }
func (*NewAnswer) parts() []Expr { return nil }
