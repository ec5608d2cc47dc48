// Package irtest builds small programs for the tests of passes and targets.
package irtest

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

// Program returns a program of one play for a generic host.
func Program(steps ...ir.Step) *ir.Program {
	return &ir.Program{
		Host:  ir.Host{Name: "node", Platform: platform.Default, Arch: platform.DefaultArch},
		Plays: []*ir.Play{{Number: 1, Steps: steps}},
	}
}

// Task returns a task of one call.
func Task(steps ...ir.Step) *ir.Task {
	return &ir.Task{Origin: ir.Origin{Name: "task"}, Steps: []ir.Step{&ir.Call{Steps: steps}}}
}

// Notifying returns a task of one call that notifies a handler of the play.
func Notifying(handler string, steps ...ir.Step) *ir.Task {
	task := Task(steps...)
	task.Notify = []ir.HandlerID{{Name: handler}}
	return task
}

// InRole places a task at a line of a role's tasks/main.yml, and returns it.
func InRole(role string, line int, task *ir.Task) *ir.Task {
	task.Origin.Role.Name, task.Origin.Pos = role, At(role+"/tasks/main.yml", line)
	return task
}

// At returns the start of a line.
func At(file string, line int) diag.Pos {
	return diag.Pos{Source: &diag.Source{Name: file}, Line: line, Column: 1}
}

// Handler returns a handler of the play.
func Handler(name string, steps ...ir.Step) *ir.Handler {
	return &ir.Handler{ID: ir.HandlerID{Name: name}, Steps: steps}
}

// Flush returns a flush of handlers.
func Flush(handlers ...*ir.Handler) *ir.Flush { return &ir.Flush{Handlers: handlers} }

// File returns a step that writes a file.
func File(path, content string) *ir.File {
	return &ir.File{Path: ir.Text(path), Content: ir.Text(content)}
}

// Run returns a step that runs a program.
func Run(argv ...string) *ir.Run { return &ir.Run{Argv: ir.Texts(argv...)} }

// Messages returns each diagnostic as "position: severity: message".
func Messages(problems diag.List) []string {
	var messages []string
	for _, problem := range problems {
		messages = append(messages, problem.Pos.String()+": "+problem.Severity.String()+": "+problem.Message)
	}
	return messages
}

// AwkwardContents are contents of files that an encoding could easily spoil.
var AwkwardContents = []string{
	"", "no final newline", "\n\n", "  indented\n\ttab \n\n", "crlf\r\n", "nul\x00\n", "\xff\xfe", "\ufeffé😀\u2028\n",
	`'"$(reboot)" {{ x }} {% y %} ${#z} %41 + # \n` + "\n", "yes", "0644", strings.Repeat("long \x80 line ", 1000), strings.Repeat("text\n", 1000),
}
