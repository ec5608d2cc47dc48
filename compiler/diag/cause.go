package diag

// Cause is the broad reason for an error, by which many can be summed up. Its values are stable.
type Cause string

// An error that has none of these causes has the empty one.
const (
	// NoPlatform is a fact that is read with no platform named.
	NoPlatform Cause = "no-platform"
	// NotInstalled is a role, a collection or an Ansible that is not at hand.
	NotInstalled Cause = "not-installed"
	// Unprepared is work on the controller that has no answer yet.
	Unprepared Cause = "unprepared"
	// Undefined is a variable, a key or an item that does not exist.
	Undefined Cause = "undefined"
	// Fails is any other failure that Ansible would have too.
	Fails Cause = "fails"
	// RunTimeValue is a value that must be known when compiling, and that only a node knows.
	RunTimeValue Cause = "run-time-value"
	// Unsupported is any other limit of rolec.
	Unsupported Cause = "unsupported"
)

// Because sets the cause and returns d.
func (d *Diagnostic) Because(cause Cause) *Diagnostic {
	d.Cause = cause
	return d
}
