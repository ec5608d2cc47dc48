package ir

// Limit bounds each attempt of a Call. When time is up, the programs that it
// runs are ended, but for their daemons, and it fails without a change.
type Limit struct {
	Seconds int
	Message string
	// Aborts makes that a failure which FailedWhen cannot forgive, and Retry does not repeat.
	Aborts bool
}

// Job sends a Run to the background, where it outlives the script. The Run then
// counts as a change whatever happens, and a JobStatus gets its result.
type Job struct {
	// LimitSeconds pass before the program is killed.
	LimitSeconds int
	// ID (String) receives the job's name.
	ID *Var
}

// JobStatus looks at a Job. If that has ended, the call changes, fails or is
// skipped as the Run would have. It fails too if there is no such job.
type JobStatus struct {
	ID Expr
	// Forget deletes what is kept of the job instead, and lets it run on.
	Forget bool
	// Ended (Bool) is false while the job runs, and for one that this has forgotten.
	// Ran (Bool) says that there is a result, which a job that was killed lacks.
	Ended, Ran *Var
	// These are as in a Run. With no result, Stdout and Stderr are empty and the others unset.
	Status, Stdout, Stderr, Summary, Times *Var
}

// Footprint implements Action. What follows may rely on anything that the job has done.
func (*JobStatus) Footprint() Footprint { return Footprint{Unbounded: true} }

func (j *JobStatus) operands(v *operandVisitor) {
	v.in(&j.ID)
	v.out(&j.Ended, &j.Ran, &j.Status, &j.Stdout, &j.Stderr, &j.Summary, &j.Times)
}
