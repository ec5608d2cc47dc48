package shell

import "github.com/rolec/rolec/compiler/ir"

func init() {
	action(func(e *emitter, j *ir.JobStatus) {
		e.call("job_status", e.option("id", j.ID), flag("forget", j.Forget), e.into("ended", j.Ended), e.into("ran", j.Ran),
			e.into("rc", j.Status), e.into("stdout", j.Stdout), e.into("stderr", j.Stderr), e.into("summary", j.Summary), e.into("times", j.Times))
	})
}

// startJob emits a Run that has a Job, given its other options.
func (e *emitter) startJob(r *ir.Run, options []word) {
	e.need("setsid")
	id := word("''")
	if r.Background.ID != nil {
		id = word(e.variable(r.Background.ID))
	}
	run := e.invoke("run", append(options, flag("job", true), "rc=job_rc", "stdout=job_stdout", "summary=job_summary")...)
	e.callWith("start_job", r.Argv, number(r.Background.LimitSeconds), id, word(run))
}

// limited gives a call's steps their time limit, if they have one.
func (e *emitter) limited(limit *ir.Limit, steps word) word {
	if limit == nil {
		return steps
	}
	reaction := "fail"
	if limit.Aborts {
		reaction = "raise"
	}
	return word(e.invoke("time_limit", number(limit.Seconds), word(reaction), e.literal(limit.Message), steps))
}
