package module

import (
	"cmp"

	"github.com/rolec/rolec/compiler/ir"
)

const drainRemedy = "poll ss in a command, with until"

func init() {
	register(&Module{
		Name:        "wait_for",
		Options:     options("path host port state search_regex timeout delay sleep connect_timeout msg"),
		Refused:     map[string]string{"active_connection_states": drainRemedy, "exclude_hosts": drainRemedy},
		Unsupported: []string{"match_groups", "match_groupdict"},
		OnFailure:   []string{"elapsed"},
		Lower:       lowerWaitFor,
	})
}

func lowerWaitFor(c *Call) {
	c.Exclusive("port", "path")
	state := c.OneOf("state", "started", "started", "present", "stopped", "absent", "drained")
	wait := &ir.Wait{
		Path: c.Path("path"), Port: c.numeral("port"), Gone: state == "stopped" || state == "absent",
		TimeoutSeconds: c.count("timeout", 300), DelaySeconds: c.count("delay", 0),
		PauseSeconds: c.count("sleep", 1), ConnectSeconds: max(1, c.count("connect_timeout", 5)),
		Elapsed: c.Output("elapsed", ir.Int),
	}
	if state == "drained" {
		c.Decline("state", "rolec cannot wait for connections to drain", drainRemedy)
	} else if state == "stopped" && wait.Path != nil {
		c.Reject("state", `"state: stopped" is only for a port`, `use "state: absent"`)
	}
	if wait.Port != nil {
		wait.Host = c.textOr("host", "127.0.0.1")
	}
	if pattern := c.pattern("search_regex"); pattern != nil && !wait.Gone && pattern.Source != ir.Text("") {
		pattern.Multiline, wait.Match = true, pattern
	}
	wait.Message = cmp.Or(c.Text("msg"), timeoutMessage(wait))
	c.Emit(wait)

	c.Unsupported("port", "path", "search_regex")
	if wait.Path != nil {
		path := c.settled("path", wait.Path)
		c.Return("path", c.Unknown(path))
		c.describePath(path)
	}
	c.stateUnlessDescribed(state)
}

func timeoutMessage(wait *ir.Wait) ir.Expr {
	subject, before, after := wait.Path, ir.Expr(ir.Text("file ")), ""
	if wait.Port != nil {
		subject, before = ir.Concat(wait.Host, ir.Text(":"), wait.Port), ir.Text("")
	}
	switch {
	case subject == nil:
		return nil
	case wait.Match != nil:
		before = ir.Concat(ir.Text("search string "), wait.Match.Source, ir.Text(" in "))
	case wait.Gone && wait.Port != nil:
		after = " to stop."
	case wait.Gone:
		before, after = ir.Text(""), " to be absent."
	}
	return ir.Concat(ir.Text("Timeout when waiting for "), before, subject, ir.Text(after))
}
