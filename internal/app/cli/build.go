package cli

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/base/replace"
)

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [PLAYBOOK]",
		Short: "Compile a playbook into a folder with each host's files",
		Long: "Compile a playbook (site.yml by default) into OUT/<host>/ and OUT/manifest.json. " +
			"Secrets that the roles declare and secrets/ lacks are made first. " +
			"The folder is replaced whole or not at all, and only if rolec made it.",
		Example: "  rolec build\n  rolec build -i hosts.ini --platform flatcar --target ignition,butane\n" +
			"  rolec build --group workers --target cloud-init\n  rolec build --redact --verify",
		Args: cobra.MaximumNArgs(1),
	}
	project, targets := addProjectFlags(command), addTargetFlags(command)
	out := command.Flags().StringP("output", "o", "out", "write the folder `OUT`")
	command.Flags().BoolVar(&project.Redact, "redact", false, "leave secrets out: the output can be read and committed, but not run")
	command.Flags().StringVar(&project.Group, "group", "", "write one config that serves any member of `GROUP`, as for an autoscaler")
	verify := command.Flags().Bool("verify", false, "with --redact: write nothing, and exit with 1 and a diff if OUT is stale")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if *verify && !project.Redact {
			return errors.New("--verify needs --redact, as its diff would show secrets")
		}
		if *verify {
			return a.verify(project.options(a.dir, args), targets, a.path(*out))
		}
		return a.build(project.options(a.dir, args), targets, a.path(*out), deliverLine(command, args))
	}
	return command
}

// build writes each host's files as soon as it is compiled, and puts the folder in place if all are.
func (a *app) build(options compiler.Options, targets *targetFlags, dir, deliver string) error {
	sweep(options, dir)
	writer := output.NewWriter(dir)
	defer writer.Discard()
	defer beforeDyingOfSignal(writer.Discard)()
	hosts, err := a.render(options, targets, writer.Add, withSecretsAndPins)
	if err != nil {
		return err
	}
	files := output.Files(hosts)
	if err := a.fail(writer.Commit(files)); err != nil {
		return err
	}
	whom := count(len(hosts), "host")
	if options.Group != "" {
		whom = "any member of " + options.Group
	}
	a.say("wrote %s for %s to %s", count(len(files), "file"), whom, dir)
	for _, line := range output.Sizes(files) {
		a.say("%s", line)
	}
	if base := targets.remote; base != nil {
		a.say("before booting, upload the files in %s to %s", filepath.Join(dir, output.RemoteFolder), output.Public(base))
	}
	return a.report(append(output.AuthorityNotice(hosts), output.DeliveryNotice(hosts, deliver)...), false)
}

// sweep removes what killed commands have left in the project, and beside these outputs.
func sweep(options compiler.Options, outputs ...string) {
	replace.Sweep(cmp.Or(options.Dir, "."))
	replace.Sweep(lockHome(options))
	for _, path := range outputs {
		replace.SweepFor(path)
	}
}

// render compiles a project and prints what is wrong with it. It returns what keep leaves of each host.
func (a *app) render(options compiler.Options, targets *targetFlags, keep func(output.Host) output.Host, supplied supplier[output.Host]) ([]output.Host, error) {
	request, endProgress := targets.request(), a.showProgress(&options)
	defer collectLessForFleets(&options)()
	hosts, problems := supplied(options, func(options compiler.Options) compilation[output.Host] {
		return compileEach(options, func(program *ir.Program) output.Host {
			if program.Redacted && !options.Redact { // Its secrets are yet to be made, or the build fails.
				return output.Host{Host: program.Host}
			}
			return keep(request.Render(program))
		})
	})
	endProgress()
	return hosts, a.report(allProblems(hosts, problems), targets.strict)
}
