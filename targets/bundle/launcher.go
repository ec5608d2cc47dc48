package bundle

import (
	"crypto/sha256"
	"fmt"
	"path"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/shell"
)

// revisionOf identifies a program before it is rewritten for a bundle. It tells nothing of its secrets.
func revisionOf(program *ir.Program) (string, error) {
	script, _, err := shell.ApplyWithoutSecrets(program)
	return fmt.Sprintf("%x", sha256.Sum256(script)), err
}

func revisionFile(host ir.Host) string { return "hosts/" + host.Name + "/revision" }

// Launcher returns what a rollout runs in place of apply.sh, on a host that has the program's bundle
// unpacked in dir. It refuses any other bundle, whose exchanges the rollout would mistake.
func Launcher(program *ir.Program, dir string) ([]byte, error) {
	revision, err := revisionOf(program)
	return fmt.Appendf(nil, launcher, shell.Quote(path.Clean(dir)), shell.Quote(program.Host.Name), shell.Quote(revisionFile(program.Host)), revision), err
}

const launcher = `#!/bin/sh
folder=%s host=%s revision=%s
if [ ! -r "$folder/$revision" ]; then
	printf 'error: %%s has no bundle for %%s: unpack one there\n' "$folder" "$host" >&2
	exit 1
elif [ "$(cat -- "$folder/$revision")" != %s ]; then
	printf 'error: the bundle in %%s is of another revision: make it again, with the options of this rollout\n' "$folder" >&2
	exit 1
fi
exec sh -- "$folder/install.sh" "$host" "$@"
`
