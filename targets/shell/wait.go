package shell

import "github.com/rolec/rolec/compiler/ir"

func init() { action((*emitter).wait) }

func (e *emitter) wait(w *ir.Wait) {
	if w.Port != nil {
		e.need("bash", "timeout")
	}
	var polling word
	if w.Path != nil || w.Port != nil {
		polling = together("pause="+number(w.PauseSeconds), switchWord("connect="+number(w.ConnectSeconds), w.Port != nil))
	}
	e.call("wait_for", e.option("path", w.Path), e.option("host", w.Host), e.option("port", w.Port), flag("gone", w.Gone),
		e.option("regexp", e.matcherProgram(w.Match)), "timeout="+number(w.TimeoutSeconds), switchWord("delay="+number(w.DelaySeconds), w.DelaySeconds > 0),
		polling, e.option("otherwise", w.Message), e.into("elapsed", w.Elapsed))
}
