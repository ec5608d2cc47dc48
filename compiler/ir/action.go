package ir

// Action is a step that acts on the node or looks at it. It stands inside a
// Call, reports to it whether it changed anything, and changes nothing in
// check mode.
type Action interface {
	Step
	// Footprint says what the action can touch.
	Footprint() Footprint
}

// Footprint lists the paths that an action reads and writes. A path stands for
// everything below it too.
type Footprint struct {
	Reads, Writes []Expr
	// Unbounded says that it could also read or write anything else.
	Unbounded bool
}

// paths drops the absent ones.
func paths(candidates ...Expr) []Expr {
	var present []Expr
	for _, path := range candidates {
		if path != nil {
			present = append(present, path)
		}
	}
	return present
}

// Run runs a program, with no shell. It fails if the program exits with
// another status than 0, and counts as a change whenever it runs.
type Run struct {
	// Argv is a List.
	Argv       Expr
	Dir, Stdin Expr
	// Script, if set, is the content of a temporary program, whose path is added
	// to Argv. Creates and Removes then make the whole call a skipped one.
	Script Expr
	// Stocked says that Script is a path in the stock, and that the file there has the content.
	Stocked bool
	// IgnoresEnv keeps Call.Env from the program.
	IgnoresEnv bool
	// Creates skips the run if something matches this glob, and Removes if
	// nothing does. Status is then 0, and Stdout says why.
	Creates, Removes Expr
	// Observes marks a program that only looks: it runs in check mode too, is
	// no change, and does not fail if Status is kept.
	Observes bool
	// Foreseen makes check mode count the run as a change, instead of skipping it.
	Foreseen bool
	// Status is an Int. Stdout and Stderr are Strings with no final line ends,
	// unless KeepLineEnds is set.
	Status, Stdout, Stderr *Var
	KeepLineEnds           bool
	// Summary (String) receives Ansible's words for why the program did not run, or nothing.
	Summary *Var
	// Times is a table of start, end and delta, as Ansible prints them. It is empty
	// if the run is skipped, and has none of those if the program cannot be started.
	Times *Var
	// Background, if set, takes the place of those outputs.
	Background *Job
}

// Unit brings a systemd unit to a state. Whatever its fields say, systemd is
// reloaded first if a unit file has changed since the last reload.
type Unit struct {
	// Name may lack a suffix, which means ".service". It is nil in a step that
	// only reloads systemd.
	Name            Expr
	State           UnitState
	Enabled, Masked Switch
	// DaemonReload and DaemonReexec come first, and are no change.
	DaemonReload, DaemonReexec bool
	NoBlock                    bool
	// Force lets enabling and masking replace links that are in the way.
	Force bool
	// Scope is "user" or "global" for another manager than the system's.
	Scope string
	// Properties (String) receives what "systemctl show" says before any change.
	Properties *Var
}

// UnitState is what a Unit step does to the running unit.
type UnitState uint8

// The values of Unit.State.
const (
	UnitUntouched UnitState = iota
	UnitStarted
	UnitStopped
	UnitRestarted
	UnitReloaded // or started, if it is not running
)

// Switch is a setting that may be left as it is.
type Switch uint8

// The values of a Switch.
const (
	Unset Switch = iota
	On
	Off
)

// Print shows a message.
type Print struct {
	Message Expr
	// Changes makes the call count as a change, as one to the inventory does.
	Changes bool
}

// Fail fails its call.
type Fail struct {
	Message Expr
}

// Footprint implements Action.
func (*Run) Footprint() Footprint { return Footprint{Unbounded: true} }

// Footprint implements Action. A unit that starts or stops runs programs.
func (u *Unit) Footprint() Footprint { return Footprint{Unbounded: u.State != UnitUntouched} }

// Footprint implements Action.
func (*Print) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Fail) Footprint() Footprint { return Footprint{} }

func (r *Run) operands(v *operandVisitor) {
	v.in(&r.Argv, &r.Dir, &r.Stdin, &r.Script, &r.Creates, &r.Removes)
	v.out(&r.Status, &r.Stdout, &r.Stderr, &r.Summary, &r.Times)
	if r.Background != nil {
		v.out(&r.Background.ID)
	}
}

func (u *Unit) operands(v *operandVisitor) {
	v.in(&u.Name)
	v.out(&u.Properties)
}

func (p *Print) operands(v *operandVisitor) { v.in(&p.Message) }
func (f *Fail) operands(v *operandVisitor)  { v.in(&f.Message) }
