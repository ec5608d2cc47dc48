package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
)

func (a *app) secretsCommand() *cobra.Command {
	command := a.generateCommand()
	command.Use = "secrets [PLAYBOOK]"
	command.Short = "Make, list, renew and rotate certificates, keys and tokens"
	command.Long = "Look after the CAs, certificates, keys and tokens that the roles declare. They are kept in secrets/, " +
		"and their public fingerprints in rolec.lock. PLAYBOOK is site.yml by default. With no command, this is \"rolec secrets generate\"."
	command.Example = "  rolec secrets\n  rolec secrets list\n  rolec secrets renew --within 60"
	command.SuggestionsMinimumDistance = 2
	command.Args = func(command *cobra.Command, args []string) error {
		if _, names := splitPlaybook(args); len(names) > 0 {
			return unknownCommand(command, names[0])
		}
		return cobra.MaximumNArgs(1)(command, args)
	}
	command.AddCommand(a.generateCommand(), a.listSecretsCommand(), a.renewCommand(), a.rotateCommand(), a.acceptCommand(), a.kubeconfigCommand())
	return command
}

// splitPlaybook tells a playbook, by its extension, from the names of secrets.
func splitPlaybook(args []string) (playbook, names []string) {
	for _, arg := range args {
		if slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(arg)) && playbook == nil {
			playbook = []string{arg}
		} else {
			names = append(names, secrets.NameFor(arg))
		}
	}
	return playbook, names
}

// withStore calls use while it has a project's secrets open.
func (a *app) withStore(options compiler.Options, use func(*secrets.Store) error) error {
	store, err := openStore(options)
	if err != nil {
		return a.fail(err)
	}
	defer store.Close()
	return use(store)
}

// update carries out a request, says what that did, and returns what the playbook declares.
func (a *app) update(store *secrets.Store, options compiler.Options, request secrets.Request) (declared []ir.Declaration, changed bool, err error) {
	options.ModulesFromLock, options.AllowUnprepared = true, true
	done := generate(store, request, options, func(options compiler.Options) compilation[struct{}] {
		return compileEach(options, func(*ir.Program) struct{} { return struct{}{} })
	})
	// The playbook's other warnings are for build and check to give.
	problems := slices.DeleteFunc(done.problems, func(problem *diag.Diagnostic) bool {
		return problem.Severity == diag.Warning && !slices.Contains(secrets.Warnings, problem.Name)
	})
	if err := a.report(problems, false); err != nil {
		return nil, false, err
	}
	declared, err = secrets.Merge(done.wants)
	return declared, store.Changed(), a.fail(err)
}

// plainOptions name a project for a command that does not compile it.
func (a *app) plainOptions(playbook []string) compiler.Options {
	return compiler.Options{Dir: a.dir, Playbook: strings.Join(playbook, "")}
}

func (a *app) completeSecrets(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	playbook, _ := splitPlaybook(args)
	if store, err := openStore(a.plainOptions(playbook)); err == nil {
		defer store.Close()
		for _, entry := range store.List() {
			names = append(names, entry.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
