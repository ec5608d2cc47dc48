package cli

import (
	"slices"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// A compilation is what a command keeps of a project's programs.
type compilation[T any] struct {
	// results has what the command made of each, and wants what each asks of the secrets.
	results []T
	wants   []secrets.Wants
	// redacted says that some secret was not at hand.
	redacted bool
	problems diag.List
}

// compileEach is compiler.Each, and notes what the programs want.
func compileEach[T any](options compiler.Options, use func(*ir.Program) T) compilation[T] {
	return compileKeeping(options, func(host compiler.Compiled) T { return use(host.Program) })
}

// compileDeferred keeps no program, but only the means to compile each again.
func compileDeferred(options compiler.Options) compilation[ir.Deferred] {
	return compileKeeping(options, func(host compiler.Compiled) ir.Deferred { return host.Again })
}

func compileKeeping[T any](options compiler.Options, keep func(compiler.Compiled) T) (all compilation[T]) {
	type host struct {
		result   T
		wants    secrets.Wants
		redacted bool
	}
	hosts, problems := compiler.InStep([]compiler.Options{options}, func(own []compiler.Compiled) host {
		return host{keep(own[0]), secrets.WantsOf(own[0].Program), own[0].Program.Redacted}
	})
	for _, host := range hosts {
		all.results, all.wants = append(all.results, host.result), append(all.wants, host.wants)
		all.redacted = all.redacted || host.redacted
	}
	all.problems = problems[0]
	return all
}

// compileAll is compiler.Compile, and notes what the programs want.
func compileAll(options compiler.Options) (all compilation[*ir.Program]) {
	all.results, all.problems = compiler.Compile(options)
	for _, program := range all.results {
		all.wants, all.redacted = append(all.wants, secrets.WantsOf(program)), all.redacted || program.Redacted
	}
	return all
}

// compileAsLocked compiles a project with the versions of its secrets that the lock names, and makes none.
func compileAsLocked[T any](options compiler.Options, compile func(compiler.Options) compilation[T]) ([]T, diag.List) {
	var news diag.List
	store, err := openStore(options)
	if err == nil {
		defer store.Close()
		if news, err = store.Recover(); err == nil {
			err = store.Verify()
		}
	}
	done := compile(options)
	if !done.problems.HasErrors() { // The compiler words most causes better.
		done.problems.Add(err)
	}
	return done.results, append(news, done.problems...)
}

// A supplier runs compile, and stores what the project needs of it.
type supplier[T any] func(options compiler.Options, compile func(compiler.Options) compilation[T]) ([]T, diag.List)

// withSecrets returns what compile makes of a project, once that has all of its secrets.
func withSecrets[T any](options compiler.Options, compile func(compiler.Options) compilation[T]) ([]T, diag.List) {
	if options.Redact {
		done := compile(options)
		return done.results, done.problems
	}
	store, err := openStore(options)
	if err != nil {
		// The compiler words most causes better.
		options.Supply = nil
		done := compile(options)
		if !done.problems.HasErrors() {
			done.problems.Add(err)
		}
		return done.results, done.problems
	}
	defer store.Close()
	done := generate(store, secrets.Request{}, options, compile)
	if !done.problems.HasErrors() {
		done.problems = append(done.problems, store.CheckNeeds(done.wants)...)
	}
	if !done.problems.HasErrors() && done.redacted {
		done.problems.Add(diag.Errorf(diag.Pos{}, "the output would lack a secret that is not at hand").
			WithHint("see which with: rolec plan; or leave all secrets out with --redact"))
	}
	return done.results, done.problems
}

// generate compiles a project, and has the compiler's needs for secrets fulfilled, before any that options.Supply sees to.
func generate[T any](store *secrets.Store, request secrets.Request, options compiler.Options, compile func(compiler.Options) compilation[T]) compilation[T] {
	news, err := store.Recover()
	news.Add(err)
	if err != nil {
		return compilation[T]{problems: news}
	}
	maker := &secretMaker{store: store, request: request, news: news}
	later := options.Supply
	options.Supply = func(needs compiler.Needs) bool {
		return maker.supply(needs) || later != nil && !maker.problems.HasErrors() && later(needs)
	}
	done := compile(options)
	done.problems = slices.Concat(maker.news, done.problems, maker.problems)
	if maker.problems.HasErrors() {
		return compilation[T]{problems: done.problems}
	}
	return done
}

// maxWrites bounds a chain of secrets of which each is declared in terms of the one before.
const maxWrites = 5

// secretMaker makes the secrets that programs declare.
type secretMaker struct {
	store   *secrets.Store
	request secrets.Request
	writes  int
	// news tells of all that was stored, and problems are those of the last declarations.
	news, problems diag.List
}

func (m *secretMaker) supply(needs compiler.Needs) bool {
	m.problems = m.store.Ensure(needs.Secrets, m.request)
	if m.problems.HasErrors() {
		return false
	}
	stored, wrote, err := m.store.Commit()
	if !wrote {
		m.problems.Add(err)
		return false
	}
	m.news, m.problems, m.request = append(m.news, stored...), nil, secrets.Request{}
	m.writes++
	if m.writes == maxWrites {
		m.problems.Add(diag.Errorf(diag.Pos{}, "the declared secrets change each time that they are made").WithHint("do not declare a secret in terms of itself"))
	}
	return m.writes < maxWrites
}

// checkSecrets returns what a build would find wrong with the secrets, and
// writes nothing. A checkout that has none of them is fit for review.
func checkSecrets(options compiler.Options, wants []secrets.Wants) (problems diag.List) {
	store, err := openStore(options)
	if problems.Add(err); err != nil {
		return problems
	}
	defer store.Close()
	declared, err := secrets.Merge(wants)
	if err != nil || store.IsAbsent() || store.Interrupted() { // The compiler reports the first, and a build mends the last.
		return nil
	}
	if problems = store.Ensure(declared, secrets.Request{}); problems.HasErrors() {
		return problems
	}
	return append(problems, store.CheckNeeds(wants)...)
}
