package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/examples"
)

func (a *app) initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a project that builds as it is",
		Long: "Write an example project to DIR: a playbook, an inventory and its variables, which use the built-in roles. " +
			"It builds as it is. If any of its files is already in DIR, nothing is written.",
		Example: "  rolec init demo\n  rolec init cluster --example kubernetes",
		Args:    cobra.ExactArgs(1),
	}
	names, _ := fs.Glob(examples.FS, "*") // The pattern is valid.
	example := choice{among: names, chosen: []string{"etcd"}}
	example.addTo(command, "example", "start from the example `NAME`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir := a.path(args[0])
		if err := a.fail(writeExample(dir, example.chosen[0])); err != nil {
			return err
		}
		a.say("wrote the %s example to %s; compile it with: rolec build -C %s", example.chosen[0], dir, dir)
		return nil
	}
	return command
}

// writeExample writes nothing if it would replace any file.
func writeExample(dir, name string) error {
	files, err := fs.Sub(examples.FS, name)
	if err != nil {
		return err
	}
	var clashes []error
	err = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, absent := os.Stat(filepath.Join(dir, file)); absent == nil && (!entry.IsDir() || !info.IsDir()) {
			clashes = append(clashes, diag.Errorf(diag.Pos{}, "%s already exists", filepath.Join(dir, file)).WithHint("choose another folder"))
		}
		return nil
	})
	if err := errors.Join(append(clashes, err)...); err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
