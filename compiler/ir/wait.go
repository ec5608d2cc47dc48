package ir

// Wait polls for a path, or else for a TCP port, and fails when time is up.
// With neither it lets the time pass. Check mode skips it.
type Wait struct {
	Path, Host, Port Expr
	// Gone waits for the path to vanish or the port to close.
	Gone bool
	// Match must be found in the file, or in what the port sends.
	Match *Pattern
	// TimeoutSeconds includes DelaySeconds, which pass before the first look.
	// PauseSeconds pass between two looks, and ConnectSeconds bound a connection.
	TimeoutSeconds, DelaySeconds, PauseSeconds, ConnectSeconds int
	// Message is the reason to give when time is up.
	Message Expr
	// Elapsed (Int) receives the seconds that it took.
	Elapsed *Var
}

// Footprint implements Action. What follows a wait may rely on anything that
// has happened during it.
func (*Wait) Footprint() Footprint { return Footprint{Unbounded: true} }

func (w *Wait) operands(v *operandVisitor) {
	v.in(&w.Path, &w.Host, &w.Port, &w.Message)
	w.Match.visit(v)
	v.out(&w.Elapsed)
}
