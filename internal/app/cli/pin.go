package cli

import (
	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/warning"
)

// modulePinner keeps the pins that a project's modules need, to write them once its secrets no longer hold the lock.
type modulePinner struct{ pins compiler.ModulePins }

// pinning returns compile, with a Supply that tells the pinner too.
func pinning[T any](pinner *modulePinner, compile func(compiler.Options) compilation[T]) func(compiler.Options) compilation[T] {
	return func(options compiler.Options) compilation[T] {
		supply := options.Supply
		options.Supply = func(needs compiler.Needs) bool {
			pinner.pins = needs.Modules
			return supply != nil && supply(needs)
		}
		return compile(options)
	}
}

// write changes rolec.lock only if it lacks something, and says so.
func (p *modulePinner) write(options compiler.Options) (news diag.List) {
	if len(p.pins.Modules) == 0 {
		return nil
	}
	var changed bool
	err := lockfile.UpdatePins(lockHome(options), func(pins *lockfile.Pins) bool {
		changed = pins.Merge(p.pins)
		return changed
	})
	if err != nil {
		news.Add(diag.Errorf(diag.Pos{}, "cannot pin the modules in %s: %v", lockfile.Name, err).WithHint("where it can be written, run: rolec fetch --modules"))
	} else if changed {
		news.Add(diag.Noticef(diag.Pos{}, "pinned the modules in %s", lockfile.Name).WithHint("commit it: other machines are held to these copies, and reviews need no Ansible"))
	}
	return news
}

// withSecretsAndPins is withSecrets for a command that makes something to run. It also pins any module that is new.
func withSecretsAndPins[T any](options compiler.Options, compile func(compiler.Options) compilation[T]) ([]T, diag.List) {
	var pinner modulePinner
	results, problems := withSecrets(options, pinning(&pinner, compile))
	if !problems.HasErrors() {
		problems = append(problems, pinner.write(options)...)
	}
	return results, problems
}

// pinModules takes the modules as they are installed here.
func (a *app) pinModules(options compiler.Options) error {
	var pinner modulePinner
	done := pinning(&pinner, compileAll)(options)
	if done.problems.HasErrors() {
		return a.report(warning.Unsilenced(done.problems, done.results), false)
	}
	news := pinner.write(options)
	if len(news) == 0 {
		a.say("the pins of the modules are up to date")
	}
	return a.report(news, false)
}
