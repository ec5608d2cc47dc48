package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/gittree"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/app/verdict"
	"github.com/rolec/rolec/internal/base/lists"
)

type checkedHost struct {
	output.Host
	finding verdict.Finding
}

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PLAYBOOK]",
		Short: "List every error and warning, and write nothing",
		Long: "Compile a playbook (site.yml by default) as build does, list every error and warning with its place and a remedy, " +
			"and write nothing. It ends with a verdict: what stops the project, and what its hosts need. Start here with roles that you already have.",
		Example: "  rolec check --strict\n  rolec check --role roles/nginx --platform ubuntu-24.04\n  rolec check --confined --format github",
		Args:    cobra.MaximumNArgs(1),
	}
	project, targets, format := addProjectFlags(command), addTargetFlags(command), addFormatFlag(command, "text", "json", "github")
	flags := command.Flags()
	flags.StringVar(&project.Role, "role", "", "check the role in `DIR` alone, with its defaults, on one host")
	flags.StringVar(&project.Group, "group", "", "check the one config that serves any member of `GROUP`")
	flags.BoolVar(&project.Redact, "redact", false, "read no secret and open no vault")
	flags.BoolVar(&project.Confined, "confined", false, "as --redact, and read neither the environment nor files outside the repository")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if project.Role != "" && len(args) > 0 {
			return errors.New("give a playbook or --role, not both")
		}
		project.ModulesFromLock, project.AllowUnprepared, project.Tentative = true, true, true
		options := project.options(a.dir, args)
		if options.Confined {
			repository, _ := gittree.Find(a.path(".")) // With none, the project's folder is the bound.
			options.Within = repository.Top
			store, _ := galaxyStore()                                                  // With none, nothing was installed there.
			required, _ := compiler.Review{Work: options, Store: store}.Requirements() // Their faults are for diff to tell.
			options.Mounts = required.WorkMounts
		}
		request, endProgress := targets.request(), a.showProgress(&options)
		done := compileEach(options, func(program *ir.Program) checkedHost {
			return checkedHost{request.Render(program).WithoutContents(), verdict.Of(program)}
		})
		endProgress()
		if !done.problems.HasErrors() && !options.Redact && !options.Confined && options.Role == "" {
			done.problems = append(done.problems, checkSecrets(options, done.wants)...)
		}
		problems := allProblems(lists.Map(done.results, func(host checkedHost) output.Host { return host.Host }), done.problems).Merged()
		hosts := verdict.Hosts(lists.Map(done.results, func(host checkedHost) verdict.Finding { return host.finding }), problems)
		blockers := verdict.Blockers(problems, targets.strict)
		switch format.chosen[0] {
		case "json":
			a.printJSON(problems, hosts)
		case "github":
			a.printAnnotations(problems)
		default:
			return cmp.Or(a.report(problems, targets.strict), a.printVerdict(hosts, blockers))
		}
		if len(blockers) > 0 {
			return errFailed
		}
		return nil
	}
	return command
}
