package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const (
	defaultShell = "/bin/sh"
	// runOptions are those that command and shell share, and that k=v words can set.
	runOptions = "chdir creates removes executable stdin stdin_add_newline strip_empty_ends warn"
)

var (
	runFields  = strings.Fields("cmd rc stdout stderr stdout_lines stderr_lines start end delta")
	timeFields = strings.Fields("start end delta")

	// The order of the fields depends on how the command ends.
	orderIfDone      = strings.Fields("changed stdout stderr rc cmd start end delta msg skipped stdout_lines stderr_lines failed attempts")
	orderIfFailed    = strings.Fields("changed stdout stderr rc cmd start end delta failed msg stdout_lines stderr_lines attempts")
	orderIfUnstarted = strings.Fields("rc stdout stderr cmd failed msg stdout_lines stderr_lines changed attempts")
)

func init() {
	register(&Module{
		Name:          "command",
		Options:       options("cmd argv expand_argument_vars", runOptions),
		FreeForm:      "cmd",
		InlineOptions: strings.Fields(runOptions),
		OnFailure:     runFields,
		Traits:        Traits{Async: Detaches},
		Lower:         lowerCommand,
	})
}

func lowerCommand(c *Call) {
	if c.Has("executable") {
		c.Warn(diag.Warnf("ignored-option", c.PosOf("executable"), "command ignores the option \"executable\", as it does in Ansible").
			WithHint("use the module shell, or remove the option"))
	}
	argv, line := c.commandLine()
	if line != nil {
		argv = c.shellWords("cmd", line)
	}
	c.Return("cmd", c.Unknown(argv))
	if c.Bool("expand_argument_vars", true) {
		argv = expandedEach(argv)
	}
	c.runCommand(argv)
}

// commandLine returns the option argv, or else cmd.
func (c *Call) commandLine() (argv, line ir.Expr) {
	c.Exclusive("cmd", "argv")
	argv, line = c.List("argv"), c.Text("cmd")
	text, isKnown := ir.Known(line)
	words, areKnown := ir.KnownList(argv)
	if !c.Has("cmd") && !c.Has("argv") || isKnown && strings.TrimSpace(text) == "" || areKnown && len(words) == 0 {
		c.Reject("cmd", c.Module.Name+" has no command to run", fmt.Sprintf("write it as in \"%s: uptime\"", c.Module.Name))
	}
	if argv == nil {
		argv = ir.Items{}
	}
	return argv, line
}

// shellWords splits an option's text as a shell would.
func (c *Call) shellWords(option string, line ir.Expr) ir.Expr {
	text, ok := ir.Known(line)
	var tokens value.Tokens
	if hidden, aroundSecrets := tokens.Hide(c.Unknown(line)); aroundSecrets {
		text = string(hidden.(value.String))
	} else if !ok {
		return ir.OpShellWords.Of(line)
	}
	words, err := shlex.Split(text)
	if err != nil {
		c.Report(option, value.Raise("the command cannot be split into words: %v", err).WithHint("close the quote, or give the words as a list in argv"))
	}
	return ir.Items(lists.Map(words, func(word string) ir.Expr { return tokens.Restore(word, "word") }))
}

// runCommand emits the step of command or shell.
func (c *Call) runCommand(argv ir.Expr) {
	if c.Has("warn") {
		c.Warn(diag.Warnf("ignored-option", c.PosOf("warn"), "the option \"warn\" has no effect, and Ansible no longer accepts it").WithHint("remove it"))
	}
	run := &ir.Run{
		Argv: argv, Dir: c.Path("chdir"), Creates: c.Path("creates"), Removes: c.Path("removes"),
		Stdin: c.Text("stdin"), KeepLineEnds: !c.Bool("strip_empty_ends", true),
	}
	if c.Bool("stdin_add_newline", true) && run.Stdin != nil && run.Stdin != ir.Text("") {
		line := ir.Concat(run.Stdin, ir.Text("\n"))
		if _, known := ir.Known(line); !known {
			line = ir.Select(ir.OpEqual.Of(run.Stdin, ir.Text("")), ir.Text(""), line)
		}
		run.Stdin = line
	}
	if c.Async != nil && c.Async.Limit() == nil {
		c.startJob(run)
		return
	}
	run.Summary, run.Times = c.returnRecord()
	c.emitRun(run)
	c.skipWith(c.fields.Clone().With("failed", value.Bool(false)))
	if c.Async == nil {
		c.arrange = c.arrangeRun
	}
}

// arrangeRun is Lowered.Arrange for command and shell.
func (c *Call) arrangeRun(result *value.Dict, failed bool) value.Value {
	if !failed {
		return c.inOrder(result, orderIfDone)
	}
	unstarted := c.inOrder(result, orderIfUnstarted)
	for _, name := range timeFields {
		unstarted.Delete(value.String(name))
	}
	return value.Choose(equals(c.Message, "Error executing command."), unstarted, c.inOrder(result, orderIfFailed), c.Source())
}

// returnRecord makes the fields that say why a command has not run, or when it has.
func (c *Call) returnRecord() (summary, times *ir.Var) {
	summary = c.Output("msg", ir.String)
	if c.Unread {
		return summary, nil
	}
	times = c.Var("times", ir.String)
	// A command that is left out has none for its times, and one that cannot be started lacks them.
	for _, name := range timeFields {
		time := ir.OpEntry.Of(times, ir.Text(name))
		c.Return(name, value.Choose(equals(times, ""), value.None{}, c.fieldIfSet(name, time), c.Source()))
	}
	return summary, times
}

// returnOutput makes the fields for a program's status and output.
func (c *Call) returnOutput() (status, stdout, stderr *ir.Var) {
	status, stdout, stderr = c.Output("rc", ir.Int), c.Output("stdout", ir.String), c.Output("stderr", ir.String)
	c.Return("stdout_lines", c.Unknown(ir.OpLines.Of(stdout)))
	c.Return("stderr_lines", c.Unknown(ir.OpLines.Of(stderr)))
	return status, stdout, stderr
}

// emitRun emits a step whose status and output are the result.
func (c *Call) emitRun(run *ir.Run) {
	run.Status, run.Stdout, run.Stderr = c.returnOutput()
	c.Emit(run)
}

// inShell returns the words that give a line to the option executable.
func (c *Call) inShell(line ir.Expr) ir.Expr {
	shell := c.Text("executable")
	if shell == nil || shell == ir.Text("") {
		shell = ir.Text(defaultShell)
	}
	return ir.Items{shell, ir.Text("-c"), line}
}
