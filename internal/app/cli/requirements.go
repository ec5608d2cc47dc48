package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/gittree"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/targets/shell"
)

// galaxyStore returns the folder of the roles and collections that are installed for reviews.
func galaxyStore() (string, error) {
	cache, err := artifacts.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(cache, "galaxy"))
}

// revision is the base of a diff.
type revision struct {
	gittree.Repository
	// tree is its name in git, and settings the path of the project's ansible.cfg there, if it has one.
	tree, settings string
}

// fileIn returns the path from top of the file that a name leads to, or nothing if that is not there.
func fileIn(top, name string) string {
	top, topErr := filepath.EvalSymlinks(top)
	name, err := filepath.EvalSymlinks(name)
	if inner, found := strings.CutPrefix(name, top+"/"); found && topErr == nil && err == nil {
		return inner
	}
	return ""
}

// installScript returns a command for each install. ansible-galaxy runs in a folder of
// its own with the base's settings, so the work tree's cannot choose a server or a plugin.
func (r revision) installScript(installs []compiler.Install) string {
	var script strings.Builder
	git := "git -C " + shell.Quote(r.Top)
	for _, in := range installs {
		dir := shell.Quote(in.Dir)
		steps := []string{"rm -rf " + dir, "mkdir -p " + dir, "cd " + dir}
		if r.settings != "" {
			steps = append(steps, git+" cat-file blob "+shell.Quote(r.tree+":"+r.settings)+" >ansible.cfg")
		}
		if in.FromBase {
			steps = append(steps, git+" archive --prefix=base/ "+r.tree+" | tar -xf -")
		}
		depth := "--force --no-deps"
		if in.WithDependencies {
			depth = "--force-with-deps"
		}
		steps = append(steps,
			`printf '%s\n' `+shell.Quote(in.Requirements)+" >requirements.yml",
			fmt.Sprintf("ansible-galaxy %s install %s -r requirements.yml -p %s", in.Kind, depth, in.Kind.Copies()),
			"echo "+r.tree+" >"+compiler.InstallStamp)
		fmt.Fprintf(&script, "(%s)\n", strings.Join(steps, " &&\n  "))
	}
	return script.String()
}

// askToInstall says what a diff lacks, and how to install it.
func (a *app) askToInstall(base revision, installs []compiler.Install) {
	for _, in := range installs {
		fmt.Fprint(a.stderr, a.rendered(diag.Errorf(diag.Pos{}, "the review lacks %s", in.Title)))
	}
	fmt.Fprint(a.stderr, "\nRun these commands, which --print-install prints alone, and compare again:\n\n")
	for line := range strings.Lines(base.installScript(installs)) {
		fmt.Fprintln(a.stderr, wording.Printable(strings.TrimSuffix(line, "\n")))
	}
}

func lacksNeeded(required compiler.Requirements) bool {
	return slices.ContainsFunc(required.Installs, func(in compiler.Install) bool { return in.Needed })
}

// requirementsOf chooses the installed roles and collections for both sides of a diff.
func requirementsOf(base revision, old, new compiler.Options, trusts bool) (compiler.Requirements, diag.List) {
	store, err := galaxyStore()
	required, problems := compiler.Review{Work: new, Base: &old, Revision: base.tree, Store: store, Trusts: trusts}.Requirements()
	if err != nil && lacksNeeded(required) {
		problems.Add(err)
	} else if err != nil {
		required.Installs = nil
	}
	return required, problems
}
