// Package artifacts finds, in compiled programs, all that the hosts would take
// from the network, and keeps copies of it in a cache.
//
// It opens no connection. Package fetch fills the cache, and targets/bundle packs it.
package artifacts

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Needs is what one host takes from the network.
type Needs struct {
	Program   *ir.Program
	Downloads []*Download
	Images    []*Image
	// Sites are the program's steps, less those of the tasks in rolec_online_only.
	Sites []*wiring.Site
}

// ForHost names the host that has a problem, and returns the problem.
func ForHost(host ir.Host, problem *diag.Diagnostic) *diag.Diagnostic {
	problem.Hosts = []string{host.Name}
	return problem
}

// ListAll is List for each program.
func ListAll(programs []*ir.Program) (all []*Needs, problems diag.List) {
	for _, program := range programs {
		needs, found := List(program)
		all, problems = append(all, needs), append(problems, found...)
	}
	return all, problems
}

// List returns a host's needs, and an error for each that cannot be known ahead.
func List(program *ir.Program) (*Needs, diag.List) {
	needs := &Needs{Program: program}
	var problems diag.List
	declared := wiring.Of(&ir.Program{Plays: []*ir.Play{{Steps: lists.Map(program.Offline.Downloads, func(t *ir.Task) ir.Step { return t })}}}).Sites
	for _, site := range declared {
		// No step of the program works out what such a task would read on the node.
		if fetch, ok := site.Step.(*ir.Fetch); ok && !isSettled(fetch.URL, fetch.Checksum) && !slices.Contains(program.Offline.OnlineOnly, site.Task.Origin.Title()) {
			problems.Add(ForHost(program.Host, Unbundlable(site.Task, "only the node knows its URL or checksum", "take both from variables")))
		}
	}
	for _, site := range slices.Concat(wiring.Of(program).Sites, declared) {
		if site.Task != nil && !slices.Contains(program.Offline.OnlineOnly, site.Task.Origin.Title()) {
			needs.Sites = append(needs.Sites, site)
			if problem := needs.addDownload(site); problem != nil {
				problems.Add(ForHost(program.Host, problem))
			}
		}
	}
	for _, declared := range program.Offline.Images {
		image, problem := parseImage(declared, program.Host)
		if problem != nil {
			problems.Add(ForHost(program.Host, problem))
		} else if i := slices.IndexFunc(needs.Images, image.sameAs); i < 0 {
			needs.Images = append(needs.Images, image)
		} else if same := needs.Images[i]; !slices.Contains(same.Aliases, declared.Name) {
			same.Aliases = append(same.Aliases, image.Aliases...)
		}
	}
	return needs, problems
}

func isSettled(texts ...ir.Expr) bool {
	return !slices.ContainsFunc(texts, func(text ir.Expr) bool {
		_, known := ir.Known(text)
		return text != nil && !known && !ir.IsSecret(text)
	})
}

// OfTask returns the downloads of one task that can be pinned.
func OfTask(task *ir.Task, host ir.Host) *Needs {
	needs, _ := List(&ir.Program{Host: host, Plays: []*ir.Play{{Steps: []ir.Step{task}}}})
	if task.SecretURL && slices.ContainsFunc(needs.Downloads, func(d *Download) bool { return d.Checksum.Hex == "" }) {
		needs.Downloads = nil // Its name could tell the secret.
	}
	return needs
}

// Unbundlable returns the error for a step that no bundle can serve.
func Unbundlable(task *ir.Task, why, remedy string) *diag.Diagnostic {
	return diag.Errorf(task.Origin.Pos, "this task cannot be bundled: %s", why).
		WithHint("%s; if it is never reached offline, add %q to rolec_online_only", remedy, task.Origin.Title())
}
