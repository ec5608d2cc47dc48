package shell

import "github.com/rolec/rolec/compiler/ir"

func init() {
	action(func(e *emitter, r *ir.Run) {
		var script, stocked word
		if r.Stocked {
			script = "script=1"
			stocked = e.option("stocked", r.Script)
		} else if r.Script != nil {
			script = "script=1 " + e.content(r.Script)
		}
		options := []word{
			script, stocked, e.option("chdir", r.Dir), e.option("stdin", r.Stdin), e.option("creates", r.Creates), e.option("removes", r.Removes),
			flag("ignores_env", r.IgnoresEnv), flag("observes", r.Observes), flag("foreseen", r.Foreseen), flag("keep_line_ends", r.KeepLineEnds),
		}
		if r.Background != nil {
			e.startJob(r, options)
			return
		}
		e.callWith("run", r.Argv, append(options,
			e.into("summary", r.Summary), e.into("rc", r.Status), e.into("stdout", r.Stdout), e.into("stderr", r.Stderr), e.into("times", r.Times))...)
	})
	action(func(e *emitter, p *ir.Print) {
		if p.Changes {
			e.call("say_changed", e.word(p.Message))
		} else {
			e.call("say", e.word(p.Message))
		}
	})
	action(func(e *emitter, w *ir.Withheld) { e.call("say", "'what depends on '"+e.word(w.Secret)) })
	action(func(e *emitter, f *ir.Fail) { e.call("fail", e.word(f.Message)) })
}
