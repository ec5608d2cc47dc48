package shell

import "github.com/rolec/rolec/compiler/ir"

func init() { action((*emitter).wait) }

func (e *emitter) wait(w *ir.Wait) {
	if w.Port != nil {
		e.need("bash", "timeout")
	}
	var polling word
	if w.Path != nil || w.Port != nil {
		polling = e.amount("pause", w.PauseSeconds)
	}
	if w.Port != nil {
		polling = together(polling, e.amount("connect", w.ConnectSeconds))
	}
	e.call("wait_for", e.option("path", w.Path), e.option("host", w.Host), e.option("port", w.Port), flag("gone", w.Gone),
		e.option("regexp", e.matcherProgram(w.Match)), e.amount("timeout", w.TimeoutSeconds), e.amountIfAny("delay", w.DelaySeconds),
		polling, e.option("otherwise", w.Message), e.into("elapsed", w.Elapsed))
}
