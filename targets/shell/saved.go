package shell

import (
	"errors"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/journal"
)

// expectSavedFacts emits the function with which the runtime checks them.
func (e *emitter) expectSavedFacts(expected *ir.Expectation) {
	if expected == nil {
		return
	}
	e.include("check_saved_facts")
	if expected.Platform {
		e.enable("saved_platform")
	}
	if expected.Arch {
		e.enable("saved_arch")
	}
	e.current = &ir.Task{}
	e.comment(`What "rolec facts" has saved of this host, and must still hold.`)
	e.define("saved_facts", e.capture(func() {
		e.taskSteps(expected.Probes)
		for _, fact := range expected.Facts {
			e.line(e.invoke("expect_fact", quote(fact.Name), quote(fact.Saved), e.word(fact.Found), flag("optional", fact.Optional)))
		}
	}))
}

// Inquiry returns a script that prints a node's answer, and changes nothing there.
func Inquiry(inquiry *ir.Inquiry) ([]byte, error) {
	e := newEmitter(journal.Make(&ir.Program{}), form{})
	e.include("tell_facts")
	e.define("inquiry_answer", e.capture(func() {
		e.taskSteps(inquiry.Probes)
		e.line("r=" + string(e.word(inquiry.Answer)))
	}))
	runtime, err := link(e.roots, e.features, false)
	script := e.out.appendTo([]byte("#!/bin/sh\n"), "\t")
	return append(script, e.awkLibrary()+runtime+"\ntell_facts\n"...), errors.Join(append(e.errors, err)...)
}
