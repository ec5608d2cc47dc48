package plugin

import (
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Pipe returns the results of the lookup pipe.
func Pipe(c Context, commands []value.Value, pos diag.Pos) (value.Value, error) {
	return eachTerm("pipe", commands, func(command string) ([]string, value.Value, error) {
		output, withheld, err := run(c, "pipe", command, pos)
		if !utf8.ValidString(output) {
			err = value.Raise("the command of the lookup pipe has printed what is not UTF-8").WithHint("have it print base64")
		}
		return []string{strings.TrimRightFunc(output, value.IsSpace)}, withheld, err
	})
}

// Lines returns the results of the lookup lines.
func Lines(c Context, commands []value.Value, pos diag.Pos) (value.Value, error) {
	return eachTerm("lines", commands, func(command string) ([]string, value.Value, error) {
		output, withheld, err := run(c, "lines", command, pos)
		return lines(output), withheld, err
	})
}

func run(c Context, lookup, command string, pos diag.Pos) (output string, withheld value.Value, err error) {
	asked := struct {
		Command []byte `json:"command"`
		Dir     string `json:"dir"`
		Use     Use    `json:"use"`
	}{Command: []byte(c.Portable(command)), Dir: relative(c.Root(), c.Dir())}
	if asked.Use, err = c.Use(lookup + " " + string(asked.Command)); err != nil {
		return "", nil, err
	}
	request := newRequest(answers.Pipe, lookup, asked, pos)
	if !c.HasReadSecret() {
		request.Shown = strings.Join(strings.Fields(command), " ")
	}
	request.Secret, request.Call = true, &answers.Call{Command: command, Keep: keepOutput(record{})}
	for _, name := range controller.PathsIn(command) {
		request.Files = append(request.Files, c.Reads(c.Dir().Join(name))...)
	}
	request.Files = lists.Distinct(request.Files)
	return consultForText(c, request)
}
