package shell

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/placeholder"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/journal"
	"github.com/rolec/rolec/targets/internal/node"
	"github.com/rolec/rolec/targets/internal/payload"
)

// Apply returns apply.sh. An error in the user's input is a *diag.Diagnostic,
// or several joined.
func Apply(program *ir.Program) ([]byte, error) { return compile(placeholder.Program(program), form{}) }

// form says which script is made of a program, and gathers what that leaves out.
type form struct {
	boot bool
	// titles names the tasks of a boot script.
	titles map[ir.Origin]string
	// delivery is set if the script lacks its secrets, and preload if it lacks its files' contents.
	delivery *delivery
	preload  *preload
}

// compile takes a redacted program only with its placeholders written out.
func compile(program *ir.Program, as form) ([]byte, error) {
	plan := journal.Make(program)
	e := newEmitter(plan, as)
	e.exchanges = numberExchanges(program)
	if program.Host.Controller {
		e.enable("controller")
	}
	if mayConfigureUmask(program) {
		e.enable("umask")
	}
	e.include("main")
	if !e.boot {
		e.enable("apply")
		e.enable("check")
		e.overview = overviewOf(program)
	}
	for _, play := range plan.Program.Plays {
		e.play(play)
	}
	e.plays(plan.Program)
	e.expectSavedFacts(program.Expected)
	e.transition(program)
	e.settings(program)
	runtime, err := link(e.roots, e.features, e.boot)
	if err := errors.Join(append(e.errors, err)...); err != nil {
		return nil, err
	}

	runtime = e.awkLibrary() + runtime
	refusals := refusal(program) + e.refusalWithoutSource()
	var script []byte
	if e.boot {
		script = bootScript(refusals, e.out, runtime)
	} else {
		script = applyScript(program, refusals, e.out, runtime)
	}
	if e.delivery != nil {
		return []byte(e.delivery.seal(string(script), program.Host, e.boot)), nil
	}
	return script, nil
}

func newEmitter(plan *journal.Plan, as form) *emitter {
	p, isKnown := platform.Find(plan.Program.Host.Platform)
	return &emitter{
		form: as, current: &ir.Task{}, out: &block{}, onFailure: orReturn, mayHaveDnf5: !isKnown || p.OS == nil || p.OS.Dnf5,
		roots: map[string]bool{}, features: map[string]bool{}, awkFunctions: map[string]bool{},
		names: map[*ir.Var]string{}, declared: map[*ir.Var]bool{}, uses: map[string]int{},
		answers: nameAnswers(plan.Answers),
		journal: plan, payload: payload.Of(plan.Program), passedOn: findPassedOn(plan), loopsOverTasks: loopsOverTasks(plan.Program),
	}
}

func bootScript(refusals string, body *block, runtime string) []byte {
	const start = "main\n"
	script := make([]byte, 0, body.size()+len(runtime))
	script = append(script, "#!/bin/sh\n"+refusals...)
	script = body.appendTo(script, "")
	script = append(script, shorten(runtime, string(script)+start)...)
	return append(script, start...)
}

func applyScript(program *ir.Program, refusals string, body *block, runtime string) []byte {
	const start = "\nmain \"$@\"\n"
	whom := wording.Printable(program.Host.Name)
	if program.Host.AnyMember {
		whom = "any member of the group " + whom
	}
	opening := "#!/bin/sh\n# Configures " + whom + ". Compiled by rolec: change the roles, not this file.\n" + applyGuide + refusals + playsHeading
	script := make([]byte, 0, len(opening)+body.size()+len(runtimeHeading)+len(runtime)+len(start))
	script = body.appendTo(append(script, opening...), "\t")
	script = append(script, runtimeHeading...)
	script = append(script, runtime...)
	return append(script, start...)
}

func playFunction(play *ir.Play) string { return "play_" + strconv.Itoa(play.Number) }

func (e *emitter) play(play *ir.Play) {
	e.comment(strings.TrimSuffix(fmt.Sprintf("Play %d: %s", play.Number, play.Name), ": "))
	e.playExchanges = walk.Any(play.Steps, func(ir.Exchange) bool { return true })
	e.define(playFunction(play), e.capture(func() {
		e.loadEarlierPlays(play)
		e.steps(play.Steps)
	}))
}

// plays emits the function that the runtime calls to do the work.
func (e *emitter) plays(program *ir.Program) {
	e.comment("The run, once the node is checked and locked.")
	e.define("plays", e.capture(func() {
		e.identify(program)
		e.readAnswers(program)
		for _, play := range program.Plays {
			e.call("play", number(play.Number))
			e.saveForLaterPlays(play)
			e.markAnswers(play, program.Partial)
		}
		e.sweepStock(program)
	}))
}

// settings emits the variables that tell the runtime about this program.
func (e *emitter) settings(program *ir.Program) {
	if e.boot {
		e.line(bootClearing)
	} else {
		e.line(settingsHeading)
	}
	e.comment("The state folder, and what the node must be and have.")
	e.line("state=${ROLEC_STATE_DIR:-" + node.StateDir + "}")
	e.hostSettings(program.Host)
	if !e.boot {
		e.line("programs=" + string(quote(strings.Join(e.needs.programs, " "))))
		e.comment("The unit that this script takes over from, and the handlers that can be owed.")
		e.line("boot_unit=" + node.BootUnit + " boot_unit_file=" + node.BootUnitPath + " boot_session=" + node.BootSessionPath)
		e.line("handlers=" + string(quote(strings.Join(handlerDebts(program), " "))))
	}
	e.secretFiles(program)
	e.certificateSettings(program)
	if len(e.variables) > 0 {
		e.comment("The variables of the tasks.")
	}
	for _, v := range e.variables {
		e.clear(v)
	}
	e.journalSettings(program)
	e.rebootSettings()
	e.overviewSettings(program)
	e.moduleSettings()
}

func (e *emitter) hostSettings(host ir.Host) {
	if machine := platform.Machines[host.Arch]; machine != "" {
		e.enable("machine")
		e.line("machine=" + machine)
	}
	if p, ok := platform.Find(host.Platform); ok && p.OS != nil {
		e.enable("os")
		e.line(command("platform="+p.Name, "os_id="+quote(p.OS.ID), "os_version="+quote(p.OS.VersionID), "os_clones="+truth(p.OS.Clones != nil)))
		if p.OS.SilentClone != "" {
			e.enable("silent_clone")
			e.line("os_silent_clone=" + string(quote(p.OS.SilentClone)))
		}
	}
}

func handlerDebts(program *ir.Program) []string {
	var debts []string
	for flush := range walk.Each[*ir.Flush](walk.Plays(program)) {
		for _, handler := range flush.Handlers {
			debts = append(debts, string(node.DebtTo(handler.ID)))
		}
	}
	return lists.Distinct(debts)
}
