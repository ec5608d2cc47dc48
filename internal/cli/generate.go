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

// openStore opens the secrets of the project that the options name. It
// returns nil if the playbook's folder is not there, which compiling reports.
func openStore(options compiler.Options) (*secrets.Store, error) {
	root, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	playbook := cmp.Or(options.Playbook, "site.yml")
	if !filepath.IsAbs(playbook) {
		playbook = filepath.Join(root, playbook)
	}
	if _, err := os.Stat(filepath.Dir(playbook)); err != nil {
		return nil, errNoProject
	}
	return secrets.Open(root, secrets.Locate(filepath.Dir(playbook)), time.Now())
}

var errNoProject = diag.Errorf(diag.Pos{}, "there is no such project")

// compileForBuild compiles a project, after making the secrets that it lacks.
func (a *app) compileForBuild(options compiler.Options) ([]*ir.Program, diag.List) {
	if options.Redact {
		return compiler.Compile(options)
	}
	store, err := openStore(options)
	if err != nil {
		programs, problems := compiler.Compile(options)
		if !problems.HasErrors() {
			problems.Add(err)
		}
		return programs, problems
	}
	defer store.Close()
	return generate(store, options)
}

func generate(store *secrets.Store, options compiler.Options) ([]*ir.Program, diag.List) {
	news, err := store.Recover()
	if news.Add(err); err != nil {
		return nil, news
	}
	programs, problems := compiler.Compile(options)
	declared, err := secrets.Merge(programs)
	if problems.Add(err); err != nil || len(declared) == 0 {
		return programs, problems
	}
	found := store.Ensure(declared, secrets.Request{})
	if found.HasErrors() {
		return nil, found
	}
	done, wrote, err := store.Commit()
	if found.Add(err); wrote {
		programs, problems = compiler.Compile(options)
	}
	return programs, slices.Concat(news, done, found, problems)
}
