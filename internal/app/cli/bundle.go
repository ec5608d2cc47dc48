package cli

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/gitignore"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/warning"
	"github.com/rolec/rolec/targets/bundle"
)

func (a *app) bundleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bundle [PLAYBOOK] -o FILE",
		Short: "Pack the scripts and downloads for machines with no network",
		Long: "Pack each host's script with all that it would download, from the cache that \"rolec fetch\" has filled. " +
			"PLAYBOOK is site.yml by default.\n\nOn a host, unpack the bundle and run: sh install.sh",
		Example: "  rolec fetch && rolec bundle -o site.tar.gz\n  rolec bundle -o site.tar.gz --sign ~/.ssh/id_ed25519 --secrets-to keys",
		Args:    cobra.MaximumNArgs(1),
	}
	project, flags := addProjectFlags(command), command.Flags()
	out := flags.StringP("output", "o", "", "write `FILE`: a .tar.gz, a .tar.zst for hosts that have zstd, or else a folder")
	packages := flags.String("packages", "", "take the .deb and .rpm files in `DIR`, and pinned packages only for what those lack")
	secretsDir := flags.String("secrets-to", "", "leave secrets out, and write them to `DIR`/HOST.secrets")
	key := flags.String("sign", "", "sign it with the OpenSSH `KEY`: a private key, or the public one of a key in ssh-agent")
	strict := flags.Bool("strict", false, "fail on warnings too")
	flags.StringVar(&project.Group, "group", "", "pack one script, which serves any member of `GROUP`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if *out == "" {
			return errors.New("name the bundle with -o")
		} else if err := bundle.CheckName(*out); err != nil {
			return err
		} else if *secretsDir != "" && isWithin(a.path(*out), a.path(*secretsDir)) {
			return errors.New("the folder of --secrets-to cannot be in the bundle")
		} else if flags.Changed("sign") && *key == "" {
			return errors.New("give --sign the file of a key")
		}
		cacheDir, err := artifacts.UserCacheDir()
		if err != nil {
			return a.fail(err)
		}
		defer boundGarbage()()
		project.Keeps = true
		compiling := project.options(a.dir, args)
		sweep(compiling, a.path(*out), filepath.Join(a.path(*secretsDir), "HOST.secrets"))
		programs, problems := withSecretsAndPins(compiling, compileDeferred)
		hosts := lists.Map(programs, func(program ir.Deferred) ir.Host { return program.Host })
		var planned *bundle.Bundle
		if !problems.HasErrors() {
			options := bundle.Options{LockDir: lockHome(compiling), CacheDir: cacheDir, WithoutSecrets: *secretsDir != ""}
			if *packages != "" {
				options.Packages = a.path(*packages)
			}
			var found diag.List
			planned, found = bundle.NewDeferred(programs, options)
			problems = append(problems, found...)
		}
		if err := a.report(warning.UnsilencedOn(problems, hosts), *strict); err != nil {
			return err
		}
		if *key != "" {
			if err := planned.Sign(func(sums []byte) ([]byte, error) { return a.sign(a.path(*key), sums) }); err != nil {
				return a.fail(err)
			}
		}
		return a.writeBundle(planned, len(hosts), a.path(*out), a.path(*secretsDir))
	}
	return command
}

func isWithin(dir, path string) bool {
	dir, dirErr := filepath.Abs(dir)
	path, pathErr := filepath.Abs(path)
	return dirErr == nil && pathErr == nil && filetree.Holds(dir, path)
}

func (a *app) writeBundle(planned *bundle.Bundle, hosts int, out, secretsDir string) error {
	ctx, stop := untilInterrupted()
	defer stop()
	if planned.HoldsSecrets {
		if err := a.fail(a.keepOutOfGit(out)); err != nil {
			return err
		}
	}
	if err := a.fail(planned.Write(ctx, out)); err != nil {
		return err
	}
	a.say("wrote a bundle for %s to %s (%s unpacked)", count(hosts, "host"), out, byteSize(planned.Size()))
	if err := a.fail(a.writeSecrets(secretsDir, planned.Secrets)); err != nil {
		return err
	}
	if !planned.HoldsSecrets {
		return nil
	}
	return a.report(diag.List{diag.Noticef(diag.Pos{}, "the bundle holds the secrets of its hosts, and only you can read it").
		WithHint("to keep each host's from the others, use --secrets-to DIR, or make a bundle for each with -l")}, false)
}

// writeSecrets writes a file for each host. Where names ignore case, as on macOS, two hosts could get the same one.
func (a *app) writeSecrets(dir string, byHost map[string][]byte) error {
	written := map[string]string{}
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		name := filepath.Join(dir, host+".secrets")
		if twin, found := written[strings.ToLower(host)]; found && isSameFile(twin, name) {
			return diag.Errorf(diag.Pos{}, "%s and %s are one file here", twin, name).
				WithHint("rename one of the hosts, or choose a folder whose names keep their case")
		}
		if err := a.keepOutOfGit(name); err != nil {
			return err
		} else if err := writeSecret(name, byHost[host]); err != nil {
			return err
		}
		written[strings.ToLower(host)] = name
		a.say("wrote the secrets of %s to %s", host, name)
	}
	return nil
}

// keepOutOfGit comes before a file with secrets is written, so that "git add ." never commits one.
func (a *app) keepOutOfGit(name string) error {
	written, err := gitignore.Add(name)
	if written != "" && err == nil {
		a.say("had git ignore %s, which holds secrets", name)
	}
	return err
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func writeSecret(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return replace.File(name, 0o600, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
