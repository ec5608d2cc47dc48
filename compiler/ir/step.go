package ir

// Step is a node of a program: one of the types in this file, or an [Action].
type Step interface {
	// operands shows the step's own expressions and variables to v.
	operands(v *operandVisitor)
}

// Task is one task of a role or play. It has changed if any of its calls has,
// has failed if any has, and is skipped if none ran. A failed call does not
// stop the calls after it; a failed task stops the run, up to an enclosing Try.
type Task struct {
	Origin Origin
	Steps  []Step
	// Notify lists the handlers that are owed a run if the task changes something.
	Notify []HandlerID
	// ReloadsSystemd says that it may write a unit file, so that a change owes
	// systemd a reload. That is paid before the next Unit step, or when the play ends.
	ReloadsSystemd bool
	IgnoreErrors   bool
	// Become says that the task asked for privileges.
	Become bool
	// Sensitive keeps the task's arguments, output and diffs out of every report.
	Sensitive bool
	// Secrets names, in order, the secrets that the task depends on: a file by its
	// path in the project, such as secrets/etcd/ca.key, and a variable by its name.
	Secrets []string
	// SecretArguments says that they reach more than its conditions and the
	// contents of its files, so that whatever it prints or fails with may quote them.
	SecretArguments bool
	// SecretURL says that one may be in the URL of a download, and not only as its password.
	SecretURL bool
	// Diff, if set, overrules a run's choice of whether to show how files change.
	Diff  Switch
	Check CheckMode
	// Register is the name that the task's result is kept under, if any.
	Register string
	// Throttle, if not 0, bounds the hosts of a rollout that do the task at once. In a handler it bounds those in the whole Flush.
	Throttle int
	// Aside says that it holds only the exchanges, or a Chance, that go with the task at its Origin. It is neither counted nor shown, unless it fails.
	Aside bool
	// SkipsBoot says that only a host that has been set up before needs it, so that boot configs leave it out.
	SkipsBoot bool
}

// CheckMode says when a task only reports what it would do.
type CheckMode uint8

// The values of Task.Check.
const (
	CheckOnRequest CheckMode = iota // under --check
	CheckNever
	CheckAlways
)

// Call is one run of a module. Its steps stop at the first that fails.
type Call struct {
	// Label names the loop item, if there is one.
	Label string
	Steps []Step
	// Env holds for the steps' commands and for OpExpand.
	Env []EnvVar
	// User runs the commands and owns what the steps create. Nil is whoever
	// runs the program.
	User  Expr
	Limit *Limit

	// Changed and Failed (Bool), Message (String: why it failed) and Attempts
	// (Int) receive the outcome. Each is set before the conditions below are
	// evaluated, in this order, and is kept up to date with their verdicts.
	Changed, Failed, Message, Attempts *Var
	// Skipped (Bool) is set if check mode kept the call from running at all.
	// The conditions below are then not evaluated.
	Skipped *Var
	// GaveUp (Bool) is set if the retries ran out, and FailedWhen let the call pass all the same.
	GaveUp *Var
	// Aborted (Bool) is set if an operand or Retry.Until was in error, or Limit.Aborts, so that the call has no result.
	Aborted *Var
	// Ignored says that a failure of this call does not fail its task. Such a call
	// only prepares the module's, and does not count as one that ran.
	Ignored bool
	// ChangedWhen and FailedWhen overrule what the steps reported.
	ChangedWhen, FailedWhen Expr
	Retry                   *Retry
}

// EnvVar is one environment variable.
type EnvVar struct {
	Name  string
	Value Expr
}

// Retry repeats a call until a condition holds. If it never does, the call
// fails, unless it has a FailedWhen, which then has the last word.
type Retry struct {
	Until Expr
	// Retries counts the attempts after the first.
	Retries      int
	DelaySeconds float64
	// Delay (Int), if set, has the seconds in place of DelaySeconds. It is read before the first attempt, and cannot fail.
	Delay Expr
}

// If runs one of two lists of steps.
type If struct {
	Cond       Expr
	Then, Else []Step
	// Written is Cond as the playbook has it, where people could not tell it from Cond.
	Written string
}

// Each runs its steps Count times, with Index counting from 0.
type Each struct {
	Count Expr
	Index *Var
	Steps []Step
	// Written is the loop's list as the playbook has it.
	Written string
}

// ListOf returns the list of which e is the item for the present pass, if that is all that e is.
func (s *Each) ListOf(e Expr) (list Expr, ok bool) {
	item, ok := e.(*Apply)
	if !ok || item.Op != OpItem && item.Op != OpAt || item.Args[1] != Expr(s.Index) {
		return nil, false
	}
	// A list that has been counted does not fail afterwards.
	list = item.Args[0]
	_, isLiteral := list.(Items)
	return list, !CanFail(list) || !isLiteral && !AllParts(s.Count, func(part Expr) bool { return part != list })
}

// Set gives a variable a value.
type Set struct {
	Var   *Var
	Value Expr
	// Written is as in an If.
	Written string
	// Safe says that Value does not fail here, whatever CanFail says.
	Safe bool
}

// Try is a block with a rescue or an always.
type Try struct {
	Steps []Step
	// Rescues says that a failure among Steps is forgiven if Rescue succeeds.
	// Rescue may well be empty, when all of it was done at compile time.
	Rescues        bool
	Rescue, Always []Step
}

// Leave ends the play successfully. Handlers that are owed do not run, and are
// owed no longer.
type Leave struct{}

// Flush runs those of its handlers that are owed, in order.
type Flush struct {
	Handlers []*Handler
	// SkipsBoot leaves it out of a boot. Only one under a run-time condition has it, so later flushes have its handlers too.
	SkipsBoot bool
}

// HandlerID names a handler, and the debt to it, from one revision to the next.
type HandlerID struct {
	// Role is empty for a handler that stands in a play.
	Role, Name string
}

func (id HandlerID) String() string {
	if id.Role == "" {
		return id.Name
	}
	return id.Role + " : " + id.Name
}

// Handler is a handler as it stands at one flush. The debt to it clears only
// when its steps succeed.
type Handler struct {
	ID    HandlerID
	Steps []Step
	// Final says that no later step can notify it, so that a debt inherited
	// from an earlier run is paid here.
	Final bool
}

func (*Task) operands(*operandVisitor)  {}
func (*Try) operands(*operandVisitor)   {}
func (*Leave) operands(*operandVisitor) {}
func (*Flush) operands(*operandVisitor) {}

func (c *Call) operands(v *operandVisitor) {
	for i := range c.Env {
		v.in(&c.Env[i].Value)
	}
	v.in(&c.User, &c.ChangedWhen, &c.FailedWhen)
	if c.Retry != nil {
		v.in(&c.Retry.Until, &c.Retry.Delay)
	}
	v.out(&c.Changed, &c.Failed, &c.Message, &c.Attempts, &c.Skipped, &c.GaveUp, &c.Aborted)
}

func (s *If) operands(v *operandVisitor)   { v.in(&s.Cond) }
func (s *Each) operands(v *operandVisitor) { v.in(&s.Count) }

func (s *Set) operands(v *operandVisitor) {
	v.in(&s.Value)
	v.out(&s.Var)
}
