package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/internal/output"
)

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [PLAYBOOK]",
		Short: "Compile a playbook into a folder with each host's files",
		Long: "Compile a playbook (site.yml by default) into OUT/<host>/ and OUT/manifest.json.\n" +
			"The folder is replaced whole or not at all, and only if rolec made it.",
		Example: "  rolec build -i hosts.ini --platform flatcar --target ignition,butane",
		Args:    cobra.MaximumNArgs(1),
	}
	project, targets := addProjectFlags(command), addTargetFlags(command)
	out := command.Flags().StringP("output", "o", "out", "write the folder `OUT`")
	command.Flags().BoolVar(&project.Redact, "redact", false, "leave secrets out: the output can be read and committed, but not run")
	command.Flags().StringVar(&project.Group, "group", "", "write one config, OUT/`G`/, that serves any member of the group G")
	verify := command.Flags().Bool("verify", false, "write nothing; exit with 1 and a diff if OUT is stale")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if *verify && !project.Redact {
			return errors.New("--verify needs --redact, as its diff would show secrets")
		}
		programs, problems := a.compileForBuild(project.options(a.dir, args))
		files, err := a.render(programs, problems, targets)
		if err != nil {
			return err
		} else if *verify {
			return a.verify(a.path(*out), files)
		}
		if err := a.fail(output.Write(a.path(*out), files)); err != nil {
			return err
		}
		whom := count(len(programs), "host")
		if project.Group != "" {
			whom = "any member of " + project.Group
		}
		a.say("wrote %s for %s to %s", count(len(files), "file"), whom, a.path(*out))
		for _, line := range output.Sizes(files) {
			a.say("%s", line)
		}
		if base := targets.remote.url; base != nil {
			a.say("before booting, upload the files in %s to %s", filepath.Join(a.path(*out), output.RemoteFolder), base.Redacted())
		}
		return a.report(output.AuthorityNotice(files), false)
	}
	return command
}
