package shell

import (
	"errors"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/journal"
)

// The exit statuses of an errand's script, besides 0.
const (
	// ErrandFailed says that a task has failed. There is a result.
	ErrandFailed = 1
	// ErrandBroken says that there is no result. Standard error has the reason.
	ErrandBroken = 2
)

// Errand returns the script that does an errand on a host:
//
//	sh SCRIPT --result=FILE [--input=FILE] [--in=FOLDER] [--python=PROGRAM] [--check] [--diff]
//
// Both files hold JSON. Tasks start in FOLDER, or else at home, and are printed as apply.sh prints
// them. PROGRAM is tried first for Ansible's modules. The script takes no lock and has no
// state folder. It works in a private folder beside the result, which it removes.
func Errand(host ir.Host, errand *ir.Errand) ([]byte, error) {
	result := &ir.Var{Name: "errand_result", Of: ir.Data}
	program := &ir.Program{Host: host, Plays: []*ir.Play{{Number: 1, Steps: errand.Steps}}}
	e := newEmitter(&journal.Plan{Program: program}, form{})
	e.include("run_errand")
	e.enable("errand")
	e.enable("apply")
	e.enable("check")
	e.define("errand_steps", e.capture(func() {
		if errand.Input != nil {
			e.call("read_input", word(e.variable(errand.Input)))
		}
		e.steps(errand.Steps)
	}))
	e.define("errand_result", e.capture(func() {
		e.assign(e.variable(result), errand.Result)
		e.line("r=" + string(expansion(e.variable(result))))
	}))
	if e.stops > 0 || e.roots["reboot_machine"] {
		e.refuse("a task that is done for another machine cannot reboot its own", "move it to a play for that machine")
	}
	e.errandSettings(program)

	runtime, err := link(e.roots, e.features, false)
	if err := errors.Join(append(e.errors, err)...); err != nil {
		return nil, err
	}
	script := e.out.appendTo([]byte("#!/bin/sh\n"+e.refusalWithoutSource()), "\t")
	return append(script, e.awkLibrary()+runtime+"\nrun_errand \"$@\"\n"...), nil
}

func (e *emitter) errandSettings(program *ir.Program) {
	e.hostSettings(program.Host)
	e.line("programs=" + string(quote(strings.Join(e.needs.programs, " "))))
	if walk.Any(walk.Plays(program), handlesFiles) {
		e.enable("gnu_tools")
	}
	e.secretFiles(program)
	for _, v := range e.variables {
		e.clear(v)
	}
	e.moduleSettings()
}

// handlesFiles reports whether the runtime itself reads or writes paths for an action.
func handlesFiles(action ir.Action) bool {
	switch action.(type) {
	case *ir.Run, *ir.Module, *ir.Request:
		return false
	}
	footprint := action.Footprint()
	return len(footprint.Reads)+len(footprint.Writes) > 0
}
