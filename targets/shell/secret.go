package shell

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// refusal returns the lines that end a redacted script before it does anything.
func refusal(program *ir.Program) string {
	if !program.Redacted {
		return ""
	}
	return "echo 'error: this script is redacted, and is only for reading: build it without --redact' >&2\nexit 1\n"
}

// secretOption returns the option of a task that runtime/secret.sh acts on.
func (e *emitter) secretOption(task *ir.Task) word {
	switch {
	case len(task.Secrets) == 0:
		return ""
	case task.SecretArguments:
		e.enable("secret_arguments")
		return "task_secret=all"
	}
	return "task_secret=content"
}

// secretFiles lists the files that the program puts secrets in. The node keeps
// such a list too, but only of those that it has written.
func (e *emitter) secretFiles(program *ir.Program) {
	if e.boot || !e.features["task.task_secret"] {
		return
	}
	var paths []string
	for task := range walk.Each[*ir.Task](walk.Plays(program)) {
		if len(task.Secrets) > 0 && !task.SecretArguments {
			paths = append(paths, editedPaths(task)...)
		}
	}
	e.comment("The files that --diff never shows.")
	e.line("secret_files=" + string(quote(strings.Join(lists.Distinct(paths), "\n"))))
}

func editedPaths(task *ir.Task) []string {
	var paths []string
	for step := range walk.Each[ir.Action](task.Steps) {
		switch step.(type) {
		case *ir.File, *ir.Edit:
			for _, written := range step.Footprint().Writes {
				if path, known := ir.Known(written); known {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}
