package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/secrets"
)

// openStore opens the secrets of the playbook that the options name.
func openStore(options compiler.Options) (*secrets.Store, error) {
	root, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	playbook := cmp.Or(options.Playbook, "site.yml")
	if !filepath.IsAbs(playbook) {
		playbook = filepath.Join(root, playbook)
	}
	dir := filepath.Dir(playbook)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, diag.Errorf(diag.Pos{}, "%s is not a folder", dir).WithHint("name the project's folder with -C")
	}
	return secrets.Open(root, secrets.Locate(secrets.Disk{}, dir), time.Now())
}

// compileForBuild compiles a project, after making the secrets that it lacks.
func (a *app) compileForBuild(options compiler.Options) ([]*ir.Program, diag.List) {
	if options.Redact {
		return compiler.Compile(options)
	}
	store, err := openStore(options)
	if err != nil {
		// The compiler words most causes better.
		programs, problems := compiler.Compile(options)
		if !problems.HasErrors() {
			problems.Add(err)
		}
		return programs, problems
	}
	defer store.Close()
	programs, problems := generate(store, options, secrets.Request{})
	if !problems.HasErrors() {
		problems = append(problems, store.CheckNeeds(programs)...)
	}
	if !problems.HasErrors() && slices.ContainsFunc(programs, func(p *ir.Program) bool { return p.Redacted }) {
		problems.Add(diag.Errorf(diag.Pos{}, "the output would lack a secret that is not at hand").
			WithHint("see which with: rolec plan; or leave all secrets out with --redact"))
	}
	return programs, problems
}

// maxRounds bounds a chain of secrets of which each is declared in terms of the one before.
const maxRounds = 5

// generate compiles, and makes what the programs declare, until nothing more
// is needed. It stores nothing for a project with errors, since its variables,
// and so its declarations, may be wrong.
func generate(store *secrets.Store, options compiler.Options, request secrets.Request) ([]*ir.Program, diag.List) {
	news, err := store.Recover()
	if news.Add(err); err != nil {
		return nil, news
	}
	for range maxRounds {
		programs, problems := compiler.Compile(options)
		problems = slices.Concat(news, problems)
		if problems.HasErrors() {
			return programs, problems
		}
		declared, err := secrets.Merge(programs)
		if problems.Add(err); err != nil {
			return nil, problems
		}
		found := store.Ensure(declared, request)
		if problems = append(problems, found...); found.HasErrors() {
			return nil, problems
		}
		done, wrote, err := store.Commit()
		if problems.Add(err); !wrote {
			return programs, problems
		}
		news, request = append(news, done...), secrets.Request{}
	}
	news.Add(diag.Errorf(diag.Pos{}, "the declared secrets change each time that they are made").WithHint("do not declare a secret in terms of itself"))
	return nil, news
}

// checkSecrets returns what a build would find wrong with the secrets, and
// writes nothing. A checkout that has none of them is fit for review.
func checkSecrets(options compiler.Options, programs []*ir.Program) (problems diag.List) {
	store, err := openStore(options)
	if problems.Add(err); err != nil {
		return problems
	}
	defer store.Close()
	declared, err := secrets.Merge(programs)
	if err != nil || store.IsAbsent() || store.Interrupted() { // The compiler reports the first, and a build mends the last.
		return nil
	}
	if problems = store.Ensure(declared, secrets.Request{}); problems.HasErrors() {
		return problems
	}
	return append(problems, store.CheckNeeds(programs)...)
}
