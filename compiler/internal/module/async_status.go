package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "async_status",
		Options:     options("jid mode"),
		Traits:      Traits{Async: NeverAsync},
		Unsupported: strings.Fields("cmd results_file erased child_pid"),
		OnFailure:   append(strings.Fields("ansible_job_id started finished"), runFields...),
		Lower:       lowerAsyncStatus,
	})
}

func lowerAsyncStatus(c *Call) {
	if !c.Require("jid") {
		return
	}
	job := &ir.JobStatus{
		ID: c.settled("jid", c.Text("jid")), Forget: c.OneOf("mode", "status", "status", "cleanup") == "cleanup",
		Ended: c.Output("finished", ir.Bool), Ran: c.Var("ran", ir.Bool),
	}
	c.Return("ansible_job_id", c.Unknown(job.ID))
	c.Return("started", c.Unknown(ir.Or(ir.Truth(!job.Forget), job.Ended)))
	job.Summary, job.Times = c.returnRecord()
	job.Status, job.Stdout, job.Stderr = c.returnOutput()
	c.onlyIf(job.Ran, "rc", "msg", "start", "end", "delta")
	c.Emit(job)
	c.skipWith(c.fields.Clone().With("failed", value.Bool(false)))
}
