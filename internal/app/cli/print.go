package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

var count = wording.Count

// report prints diagnostics, and returns errFailed if they stop the command.
func (a *app) report(problems diag.List, strict bool) error {
	problems = problems.Merged()
	for _, problem := range problems {
		fmt.Fprintln(a.stderr, a.rendered(problem))
	}
	failures, warnings := problems.Count(diag.Error), problems.Count(diag.Warning)
	switch {
	case failures > 0 && warnings > 0:
		fmt.Fprintf(a.stderr, "%s, %s\n", count(failures, "error"), count(warnings, "warning"))
	case failures > 0:
		fmt.Fprintln(a.stderr, count(failures, "error"))
	case strict && warnings > 0:
		fmt.Fprintf(a.stderr, "%s, which --strict does not allow\n", count(warnings, "warning"))
	default:
		return nil
	}
	return errFailed
}

// fail is report for one error, or none.
func (a *app) fail(err error) error {
	var problems diag.List
	problems.Add(err)
	return a.report(problems, false)
}

// say prints one line of a command's result.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, wording.Printable(fmt.Sprintf(format, args...)))
}

// table prints rows in columns.
func (a *app) table(rows [][]string) error {
	writer := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		row = lists.Map(row, wording.Printable)
		fmt.Fprintln(writer, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	return a.fail(writer.Flush())
}

// severityStyles are bold red, yellow and cyan.
var severityStyles = map[diag.Severity]string{diag.Error: "1;31", diag.Warning: "1;33", diag.Notice: "1;36"}

// rendered returns a diagnostic for standard error, with its severity in colour if that takes any.
func (a *app) rendered(problem *diag.Diagnostic) string {
	text := problem.Render()
	if !takesColour(a.stderr) {
		return text
	}
	var place string
	if problem.Pos.IsValid() {
		place = wording.Printable(problem.Pos.String()) + ": "
	}
	severity := problem.Severity.String()
	return strings.Replace(text, place+severity, place+"\x1b["+severityStyles[problem.Severity]+"m"+severity+"\x1b[0m", 1)
}

func byteSize(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); n >= size {
			return fmt.Sprintf("%.1f %s", float64(n)/float64(size), unit)
		}
	}
	return count(int(n), "byte")
}
