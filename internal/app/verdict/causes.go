package verdict

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
)

// A Blocker is the problems that stop a project for one cause.
type Blocker struct {
	// What puts the cause in words.
	What     string
	Problems diag.List
}

// causes is in the order in which to mend them, as an earlier one often brings about later ones.
var causes = []struct {
	diag.Cause
	what string
}{
	{diag.NoPlatform, "no platform is named"},
	{diag.NotInstalled, "a role, a collection or Ansible is not installed"},
	{diag.Unprepared, `"rolec prepare" has yet to run`},
	{diag.Undefined, "a variable or a key is undefined"},
	{diag.Fails, "Ansible would fail too"},
	{diag.RunTimeValue, "compiling needs a value that only a node knows"},
	{diag.Unsupported, "rolec does not support it"},
	{"", "other faults in the project"},
}

// Blockers sorts what stops a project by cause. If strict, warnings stop it too.
func Blockers(problems diag.List, strict bool) (blockers []Blocker) {
	errors, warnings := map[diag.Cause]diag.List{}, diag.List{}
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			errors[problem.Cause] = append(errors[problem.Cause], problem)
		} else if problem.Severity == diag.Warning && strict {
			warnings = append(warnings, problem)
		}
	}
	for _, cause := range causes {
		blockers = append(blockers, Blocker{cause.what, errors[cause.Cause]})
	}
	blockers = append(blockers, Blocker{"--strict allows no warning", warnings})
	return slices.DeleteFunc(blockers, func(blocker Blocker) bool { return len(blocker.Problems) == 0 })
}
