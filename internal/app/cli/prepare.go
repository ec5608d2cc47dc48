package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/prepare"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

func (a *app) prepareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "prepare [PLAYBOOK]",
		Short: "Do the work on this machine that a build needs, and record it",
		Long: "Run the tasks on localhost, the lookups, the plugins and the inventory scripts that a playbook (site.yml by default) needs, " +
			"in written order, and record their answers for \"rolec build\". Public answers go in " + answers.PublicFile + ", to commit, " +
			"and the rest in secrets/. Only what is missing or outdated is run.\n\n" +
			"This runs the project's code with your rights, as ansible-playbook would.",
		Example: "  rolec prepare --dry-run\n  rolec prepare && rolec build\n  rolec prepare --update\n  rolec prepare --update='Make a join token'",
		Args:    cobra.MaximumNArgs(1),
	}
	project, flags := addProjectFlags(command), command.Flags()
	var options prepare.Options
	flags.BoolVar(&options.DryRun, "dry-run", false, "run and write nothing, and list what would run")
	flags.StringArrayVar(&options.Update, "update", nil, "ask again for public answers and downloads, or for `WHAT`: a task's or role's name, a URL, a kind of work, or all")
	flags.Lookup("update").NoOptDefVal = prepare.Public
	completeFlag(command, "update", cobra.FixedCompletions(prepare.UpdateWords(), cobra.ShellCompDirectiveNoFileComp))
	flags.BoolVar(&options.Prune, "prune", false, "forget the answers, secret ones too, that this playbook with these flags does not need")
	flags.StringVar(&project.Group, "group", "", "prepare for the config that serves any member of `GROUP`")
	for _, narrows := range []string{"limit", "tags", "skip-tags", "group"} {
		command.MarkFlagsMutuallyExclusive("prune", narrows)
	}
	command.RunE = func(_ *cobra.Command, args []string) error { return a.prepare(project.options(a.dir, args), options) }
	return command
}

func (a *app) prepare(project compiler.Options, options prepare.Options) error {
	incomplete, outcome, problems := withAnswers(a, project, options, func(project compiler.Options) compilation[bool] {
		return compileEach(project, func(program *ir.Program) bool { return program.Redacted })
	})
	// The playbook's other warnings are for build and check to give.
	problems = slices.DeleteFunc(problems, func(problem *diag.Diagnostic) bool {
		return problem.Severity == diag.Warning && !slices.Contains(secrets.Warnings, problem.Name)
	})
	if err := a.report(problems, false); err != nil {
		return err
	}
	switch {
	case options.DryRun && outcome.Done > 0:
		a.say("that is what would run; what depends on its answers or its files cannot be told yet")
	case slices.Contains(incomplete, true):
		a.say("some secrets would be made first; what depends on them cannot be told yet")
	case options.DryRun && outcome.Pruned > 0:
		a.say("would forget %s", count(outcome.Pruned, "answer"))
	case outcome.Pruned > 0:
		a.say("forgot %s", count(outcome.Pruned, "answer"))
	case outcome.Done == 0:
		a.say("there is nothing to prepare")
	case len(outcome.Written) == 0:
		a.say("no answer has changed")
	}
	return nil
}

// withAnswers is withSecretsAndPins, and also does the work on the controller that the project needs.
func withAnswers[T any](a *app, project compiler.Options, options prepare.Options, compile func(compiler.Options) compilation[T]) (results []T, outcome prepare.Outcome, problems diag.List) {
	options.Root, _, _ = foldersOf(project) // The compiler reports a folder that is missing.
	options.Stderr, project.Tentative = a.stderr, options.DryRun
	options.Home, options.Show = lockHome(project), func(line string) { a.say("%s", line) }
	// The answers are opened only once the secrets are, whose lock serves both.
	var preparer *prepare.Preparer
	pinner := a.newDownloadPinner(options)
	project.AllowUnprepared, project.Pins = true, pinner.digests
	project.Supply = func(needs compiler.Needs) bool {
		return pinner.supply(needs.Asked, preparer.IsToRepin) || !pinner.problems.HasErrors() && preparer.Supply(needs)
	}
	preparing := func(project compiler.Options) (done compilation[T]) {
		ctx, stop := untilInterrupted()
		defer stop()
		context.AfterFunc(ctx, stop) // A second signal ends the process.
		var err error
		if preparer, err = prepare.Open(ctx, options); err != nil {
			done.problems.Add(err)
			return done
		}
		project.Answers = preparer
		for done = compile(project); preparer.Retry(); {
			done = compile(project)
		}
		outcome = preparer.Close()
		outcome.Done, outcome.Problems, pinner.problems = outcome.Done+pinner.done, append(outcome.Problems, pinner.problems...), nil
		if outcome.Problems.HasErrors() { // The compiler's are echoes of the answers that it lacked.
			done.problems = nil
		}
		done.problems = append(done.problems, outcome.Problems...)
		return done
	}
	if options.DryRun {
		done := preparing(project)
		return done.results, outcome, done.problems
	}
	sweep(project)
	results, problems = withSecretsAndPins(project, preparing)
	if pinner.write() {
		outcome.Written = append(outcome.Written, lockfile.Name)
	}
	problems = append(problems, pinner.problems...)
	shown := func(name string) string {
		path, _ := filepath.Rel(options.Root, filepath.Join(options.Home, name)) // Both are absolute.
		return path
	}
	for _, name := range outcome.Written {
		a.say("wrote %s", shown(name))
	}
	if outcome.Reported {
		a.say("all that the failed work has said, secrets too, is in %s", shown(prepare.FailureFile))
	}
	return results, outcome, problems
}
