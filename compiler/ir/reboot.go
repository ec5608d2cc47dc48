package ir

// Reboot restarts the machine, and ends when that is back. The run then goes on
// with all of its variables. A task can have only one, and cannot repeat it.
//
// Its commands are lines for /bin/sh, and do not get Call.Env.
type Reboot struct {
	// Command starts the reboot. If it is nil, shutdown does, which shows Message
	// to the users and lets DelayMinutes pass.
	Command, Message Expr
	DelayMinutes     int
	// SearchPaths is a List of the folders in which to look for the command's program.
	SearchPaths Expr
	// BootTime prints something else once the machine has rebooted, and Test
	// succeeds once it is fit for the next task.
	BootTime, Test Expr
	// SettleSeconds pass between the command and the first Test. TimeoutSeconds then
	// bound the wait for BootTime, and again that for Test.
	SettleSeconds, TimeoutSeconds int
	// ConnectSeconds, if not 0, bound each attempt of a rollout to reach the machine.
	ConnectSeconds int
	// Rebooted (Bool) says that the command has succeeded, and Elapsed (Int) how many seconds ago.
	Rebooted, Elapsed *Var
}

// Footprint implements Action.
func (*Reboot) Footprint() Footprint { return Footprint{Unbounded: true} }

func (r *Reboot) operands(v *operandVisitor) {
	v.in(&r.Command, &r.Message, &r.SearchPaths, &r.BootTime, &r.Test)
	v.out(&r.Rebooted, &r.Elapsed)
}

// Reboots reports whether the program may reboot its host.
func (p *Program) Reboots() (found bool) {
	p.Walk(func(step Step) bool {
		_, reboots := step.(*Reboot)
		found = found || reboots
		return !found
	})
	return found
}
