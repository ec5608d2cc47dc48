package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/gittree"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/app/review"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/warning"
)

// side is one of the two projects that a diff compares.
type side struct {
	// name completes "... does not compile".
	name string
	// dir is the project's folder, and within the one that it may read files from.
	dir, within string
	// remedy is what to do if it does not compile.
	remedy string
	// mounts are its installed roles and collections.
	mounts []compiler.Mount
}

func (s side) options(options compiler.Options) compiler.Options {
	options.Dir, options.Confined, options.Within, options.Tentative = s.dir, true, s.within, true
	options.Controller, options.Keeps, options.Mounts = true, true, s.mounts
	return options
}

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff (--base REV | OLD_DIR NEW_DIR) [PLAYBOOK]",
		Short: "Show what a change does to the hosts, and what it restarts",
		Long: "Compile two versions of a project and compare them. PLAYBOOK is site.yml by default. No secret, host or network is needed, " +
			"and neither the environment nor any file outside the project is read, but for the installed roles and collections that requirements.yml names.",
		Example: "  rolec diff --base origin/main\n  rolec diff old/ new/ --format markdown",
	}
	project := addProjectFlags(command)
	base := command.Flags().String("base", "", "compare the work tree with the git revision `REV`")
	format := addFormatFlag(command, "text", "markdown", "json")
	exitCode := command.Flags().Bool("exit-code", false, "exit with 1 if any host or requirement changes")
	printsInstall := command.Flags().Bool("print-install", false, "with --base, only print the commands that install the roles and collections it lacks")
	trusts := command.Flags().Bool("trust", false, "with --base, accept any source in the work tree's requirements.yml")
	command.Flags().StringVar(&project.Group, "group", "", "compare the one config that serves any member of `GROUP`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		var old, new side
		var from revision
		project.Comparison = compiler.NewComparison()
		switch {
		case *base != "" && len(args) <= 1:
			scratch, err := os.MkdirTemp("", "rolec-base-")
			if err != nil {
				return a.fail(err)
			}
			defer os.RemoveAll(scratch)
			project.Comparison.Revision = scratch
			if old, new, from, err = a.sidesInGit(*base, scratch); err != nil {
				return a.fail(err)
			}
		case *base == "" && (*printsInstall || *trusts):
			return errors.New("--print-install and --trust need --base")
		case *base == "" && (len(args) == 2 || len(args) == 3):
			old, new, args = a.folderSide("old", args[0]), a.folderSide("new", args[1]), args[2:]
		default:
			return errors.New("give --base REV, or the folders of two projects")
		}
		options := relativeTo(new.dir, project.options("", args))
		var required compiler.Requirements
		if *base != "" {
			var problems diag.List
			if required, problems = requirementsOf(from, old.options(options), new.options(options), *trusts); problems.HasErrors() {
				return a.report(problems, false)
			}
		}
		if *printsInstall {
			fmt.Fprint(a.stdout, from.installScript(required.Installs))
			return nil
		} else if lacksNeeded(required) {
			a.askToInstall(from, required.Installs)
			return errFailed
		}
		old.mounts, new.mounts = required.BaseMounts, required.WorkMounts
		report, err := a.compare(options, old, new)
		if err != nil {
			if len(required.Installs) > 0 {
				a.askToInstall(from, required.Installs)
			}
			return err
		}
		for _, change := range required.Changes {
			report.Requirements = append(report.Requirements, review.Requirement{Kind: string(change.Kind), Name: change.Name, Old: change.Old, New: change.New})
		}
		switch format.chosen[0] {
		case "markdown":
			fmt.Fprint(a.stdout, report.Markdown())
		case "json":
			fmt.Fprint(a.stdout, report.JSON())
		default:
			fmt.Fprint(a.stdout, report.Text(takesColour(a.stdout)))
		}
		if *exitCode && !report.Empty() {
			return errFailed
		}
		return nil
	}
	return command
}

func (a *app) folderSide(age, dir string) side {
	return side{name: fmt.Sprintf("the %s side, %s,", age, dir), dir: a.path(dir), within: a.path(dir), remedy: "mend the errors above; their paths start from " + dir}
}

// sidesInGit writes the base into scratch. Either side may read all of its repository.
func (a *app) sidesInGit(base, scratch string) (old, new side, from revision, err error) {
	if from.Repository, err = gittree.Find(a.path(".")); err != nil {
		return old, new, from, err
	} else if from.tree, err = from.Tree(base); err != nil {
		return old, new, from, err
	} else if err := from.Export(base, scratch); err != nil {
		return old, new, from, err
	}
	old = side{
		name: "the base, " + base + ",", dir: filepath.Join(scratch, from.Prefix), within: scratch,
		remedy: "choose a base that compiles; if it lacks files that git ignores and requirements.yml does not name, check it out beside the project and run: rolec diff OLD_DIR NEW_DIR",
	}
	if _, err := os.Stat(old.dir); err != nil {
		return old, new, from, diag.Errorf(diag.Pos{}, "the base %s has no folder %s", base, from.Prefix).
			WithHint("the project is newer than the base, or has moved; rolec plan shows all that it does")
	}
	from.settings = fileIn(scratch, filepath.Join(old.dir, "ansible.cfg"))
	return old, side{name: "the new side, the work tree,", dir: a.path("."), within: from.Top, remedy: "mend the errors above"}, from, nil
}

// relativeTo has the absolute paths that lead into a project start from its
// folder, so that each side finds its own files there.
func relativeTo(dir string, options compiler.Options) compiler.Options {
	dir, _ = filepath.Abs(dir) // With no working folder, paths stay as they are.
	relative := func(name string) string {
		if inner, err := filepath.Rel(dir, name); err == nil && filepath.IsAbs(name) {
			return inner
		}
		return name
	}
	options.Playbook = relative(options.Playbook)
	options.Inventories = lists.Map(options.Inventories, relative)
	return options
}

func (a *app) compare(options compiler.Options, old, new side) (*review.Report, error) {
	defer collectRarely()()
	hosts, problems := compiler.InStep([]compiler.Options{new.options(options), old.options(options)}, func(own []compiler.Compiled) examined {
		return examined{review.Examine(review.Version(own[1]), review.Version(own[0])), own[1].Again.Host, own[0].Again.Host}
	})
	oldIsUnknown, oldErr := a.reportSide(old, problems[1], lists.Map(hosts, func(host examined) ir.Host { return host.old }), false)
	newIsUnknown, newErr := a.reportSide(new, problems[0], lists.Map(hosts, func(host examined) ir.Host { return host.new }), true)
	if oldErr != nil || newErr != nil {
		return nil, errFailed
	}
	if oldIsUnknown && !newIsUnknown {
		fmt.Fprint(a.stderr, a.rendered(diag.Noticef(diag.Pos{}, `%s has an inventory that "rolec prepare" has not read, so its hosts are not known`, old.name)))
	}
	if oldIsUnknown || newIsUnknown {
		hosts = nil
	}
	report, err := review.Compare(lists.Map(hosts, func(host examined) *review.Host { return host.Host }), bootConfig)
	if err != nil {
		return nil, a.fail(err)
	}
	report.HostsUnknown = oldIsUnknown || newIsUnknown
	if options.Limit != "" {
		report.NameNoGroups()
	}
	return report, nil
}

// examined is a host, with its settings on each side. Those are zero where a side lacks it.
type examined struct {
	*review.Host
	old, new ir.Host
}

func (a *app) reportSide(s side, problems diag.List, hosts []ir.Host, warns bool) (hostsUnknown bool, _ error) {
	hosts = slices.DeleteFunc(hosts, func(host ir.Host) bool { return host.Name == "" })
	for _, problem := range warning.UnsilencedOn(problems, hosts) {
		if problem.Severity == diag.Error || warns {
			fmt.Fprintln(a.stderr, a.rendered(problem))
		}
	}
	if problems.HasErrors() {
		fmt.Fprint(a.stderr, a.rendered(diag.Errorf(diag.Pos{}, "%s does not compile", s.name).WithHint("%s", s.remedy)))
		return false, errFailed
	}
	return compiler.HostsAreUnknown(problems), nil
}

func bootConfig(program *ir.Program) string {
	files := output.Request{}.Render(program).Files
	var text string
	for _, file := range files {
		if file.Target != "shell" {
			text += string(file.Content)
		}
	}
	return text
}
