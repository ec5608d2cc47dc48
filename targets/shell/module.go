package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() { action((*emitter).module) }

// moduleStyles has the function of runtime/module.sh that prepares each style.
var moduleStyles = [...]string{
	ir.ModuleImported: "imported_module", ir.ModuleWantsJSON: "json_module", ir.ModuleEmbedsJSON: "embedding_module", ir.ModuleWantsWords: "words_module",
}

// moduleWriters has the function of awk's library that writes each style's arguments.
var moduleWriters = [...]string{
	ir.ModuleImported: "importedRequest", ir.ModuleWantsJSON: "jsonRequest", ir.ModuleEmbedsJSON: "embeddedRequest", ir.ModuleWantsWords: "wordsRequest",
}

func (e *emitter) module(m *ir.Module) {
	code := m.Code
	e.need("awk")
	for _, function := range []string{moduleWriters[code.Style], "moduleOutcome", "answer"} {
		e.awkFunctions[function] = true
	}
	// A module writes its arguments to the system's log unless it is told not to.
	unlogged := e.current.Sensitive || len(e.current.Secrets) > 0
	options := []word{
		"name=" + quote(cmp.Or(m.Called, code.Name)), "style=" + word(e.invoke(moduleStyles[code.Style])), e.option("interpreter", m.Interpreter),
		flag("unlogged", unlogged), flag("wants_diff", e.boot && e.current.Diff == ir.On), e.into("answer", m.Answer),
		flag("invocation", m.KeepsInvocation && m.Answer != nil),
	}
	if code.Interpreter == "python" {
		options = append(options, "python="+quote(minimumPython(code)))
		e.needPython(m)
	}
	if code.Style == ir.ModuleImported {
		e.need("base64")
		options = append(options, "entry="+quote(strings.ReplaceAll(strings.TrimSuffix(code.Entry, ".py"), "/", ".")))
		if variant := e.payload.Variant(code); variant > 0 {
			options = append(options, "variant="+number(variant))
		}
	} else {
		options = append(options, e.scriptOptions(code)...)
	}
	e.call("run_module", append(options, e.option("arguments", m.Arguments))...)
}

// launcherPython is the oldest that can read runtime/launcher.py.
const launcherPython = "3.6"

func minimumPython(code *ir.ModuleCode) string {
	if code.Style == ir.ModuleImported {
		return cmp.Or(code.MinimumPython, launcherPython)
	}
	return cmp.Or(code.MinimumPython, "2.7")
}

// needPython has the script look for a module's Python before it changes anything, unless that
// would be too early. So it does for at most one module, which could install anything itself.
func (e *emitter) needPython(m *ir.Module) {
	n := &e.needs
	named, known := ir.Known(cmp.Or[ir.Expr](m.Interpreter, ir.Text("")))
	mayBePython := func(file string) bool { return strings.HasPrefix(file, "python") || strings.Contains(named, file) }
	// Root must not run an interpreter that is named for another user, who may be able to change it.
	isHidden := m.Interpreter != nil && (!known || e.becoming || e.withholds())
	if n.doubts == 0 && !n.anySupplied && !isHidden && !slices.ContainsFunc(n.supplied, mayBePython) {
		e.enable("first_python")
		n.python = command("first_python="+string(quote(minimumPython(m.Code))), "first_interpreter="+quote(named))
	}
}

// scriptOptions returns a module that is a program, and what its first line says.
func (e *emitter) scriptOptions(code *ir.ModuleCode) []word {
	place := e.payload.Script(code)
	if place == 0 {
		return nil
	}
	script := e.payload.Scripts[place-1]
	options := []word{"content=" + expansion(scriptVariable(place))}
	if !isText(script) {
		e.enable("encoded")
		e.need("base64")
		options[0] = "encoded=" + expansion(scriptVariable(place))
	}
	line, _, _ := strings.Cut(script, "\n")
	line, hasLine := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !hasLine || len(words) == 0 || !isText(line) {
		return options
	}
	// The interpreter may stand after env.
	end := 1 + max(0, slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(path.Base(w), code.Interpreter) }))
	options = append(options, "first_line="+quote(strings.Join(words[:end], " ")))
	if end < len(words) {
		options = append(options, "flags="+quote(strings.Join(words[end:], " ")))
	}
	return options
}

func scriptVariable(place int) string { return "module_source_" + strconv.Itoa(place) }

// moduleSettings emits what runtime/module.sh and python.sh read. Source is no
// secret, so it stays in a script that lacks those.
func (e *emitter) moduleSettings() {
	if !e.roots["run_module"] {
		return
	}
	e.comment("What Ansible's modules are told, and what they need.")
	e.line("ansible_version=" + ir.AnsibleVersion)
	if e.needs.python != "" {
		e.line(e.needs.python)
	}
	for i, script := range e.payload.Scripts {
		if !isText(script) {
			script = base64Lines([]byte(script))
		}
		e.line(scriptVariable(i+1) + "=" + string(quote(script)))
	}
	if e.payload.Zip != nil {
		e.comment("A zip of the modules' source, under the licences that it holds.")
		e.line("module_payload=" + string(quote(base64Lines(e.payload.Zip))))
	}
}

// refusalWithoutSource returns the lines that end a script which lacks a module, before it does anything.
func (e *emitter) refusalWithoutSource() string {
	if e.payload.Absent == nil {
		return ""
	}
	message := "error: this script is only for reading: build it where these modules are installed: " + strings.Join(e.payload.Absent, ", ")
	return command("printf", `'%s\n'`, quote(message)) + " >&2\nexit 1\n"
}
