// Package warning has the names of all warnings, and silences those that a
// project asks not to see. The names are a promise: one is never changed or reused.
package warning

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Names lists every warning.
var Names = []string{
	"butane-account", "certificate-expiry", "cloud-config-key", "cloud-config-owner", "duplicate-key", "empty-pattern", "empty-range", "fails-if-reached", "hidden-vars",
	"ignored-option", "ignored-plugin", "ignored-setting", "inventory-key", "key-algorithm", "lookup-failed", "member-differs", "missing-restart", "needs-network", "needs-rollout", "needs-secret", "non-boolean-condition", "old-spelling",
	"outside-setting", "rival-writes", "role-order", "sealed-variables", "secret-path", "shadowed-handler", "unit-syntax", "unknown-host", "unknown-setting", "unstarted-unit",
}

// Unsilenced returns the problems, less the warnings that a comment or a host's
// rolec_ignore_warnings silences. An error is never silenced.
func Unsilenced(problems diag.List, programs []*ir.Program) diag.List {
	return UnsilencedOn(problems, lists.Map(programs, func(p *ir.Program) ir.Host { return p.Host }))
}

// UnsilencedOn is Unsilenced for a caller that has not kept the programs.
func UnsilencedOn(problems diag.List, hosts []ir.Host) diag.List {
	ignored := map[string][]ir.IgnoredWarning{}
	for _, host := range hosts {
		ignored[host.Name] = host.IgnoredWarnings
	}
	var kept diag.List
	for _, problem := range problems.Merged() {
		silences := func(host string) bool {
			return slices.ContainsFunc(ignored[host], func(item ir.IgnoredWarning) bool { return covers(item.Text, problem) })
		}
		switch {
		case problem.Severity != diag.Warning:
		case hasComment(problem):
			continue
		case len(problem.Hosts) > 0:
			problem.Hosts = slices.DeleteFunc(problem.Hosts, silences)
			if len(problem.Hosts) == 0 {
				continue
			}
		case len(hosts) > 0 && !slices.ContainsFunc(hosts, func(host ir.Host) bool { return !silences(host.Name) }):
			continue
		}
		kept = append(kept, problem)
	}
	return append(kept, unknownNames(hosts, problems)...)
}

// IsSilenced reports whether a comment or the host's rolec_ignore_warnings
// silences a warning of that name at pos.
func IsSilenced(name string, pos diag.Pos, host ir.Host) bool {
	problem := &diag.Diagnostic{Name: name, Pos: pos}
	return hasComment(problem) || slices.ContainsFunc(host.IgnoredWarnings, func(item ir.IgnoredWarning) bool { return covers(item.Text, problem) })
}

// covers reads an item, which is NAME or NAME:PATH.
func covers(item string, problem *diag.Diagnostic) bool {
	name, tree, hasPlace := strings.Cut(item, ":")
	return name == problem.Name && (!hasPlace || problem.Pos.IsValid() && filetree.Holds(strings.TrimSpace(tree), problem.Pos.File()))
}

var comment = regexp.MustCompile(`#\s*rolec-ignore:\s*([a-z-]+(?:\s*,\s*[a-z-]+)*)`)

// hasComment looks on the warning's line, and on a line of comment above it.
func hasComment(problem *diag.Diagnostic) bool {
	if !problem.Pos.IsValid() {
		return false
	}
	number := 0
	for line := range strings.Lines(problem.Pos.Source.Text) {
		above := strings.HasPrefix(strings.TrimLeft(line, " \t{"), "#")
		number++
		if number == problem.Pos.Line || number == problem.Pos.Line-1 && above {
			match := comment.FindStringSubmatch(line)
			if match != nil && slices.Contains(strings.Fields(strings.ReplaceAll(match[1], ",", " ")), problem.Name) {
				return true
			}
		}
	}
	return false
}

func unknownNames(hosts []ir.Host, raised diag.List) (problems diag.List) {
	for _, host := range hosts {
		for _, item := range host.IgnoredWarnings {
			name, _, _ := strings.Cut(item.Text, ":")
			if !slices.Contains(Names, name) && !item.OfRole && !slices.ContainsFunc(raised, func(d *diag.Diagnostic) bool { return d.Name == name }) {
				problems.Add(diag.Warnf("unknown-setting", item.Pos, "no warning is named %q", name).
					WithHint("%s", wording.Hint(name, Names, "a warning prints its name in brackets")))
			}
		}
	}
	return problems.Merged()
}
