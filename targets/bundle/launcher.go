package bundle

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/targets/shell"
)

// revisionOf identifies a program before it is rewritten for a bundle. It tells nothing of its secrets.
func revisionOf(program *ir.Program) (string, error) {
	whole := *program
	whole.Plays = lists.Map(program.Plays, func(play *ir.Play) *ir.Play {
		copied := *play
		copied.Steps = slices.Clone(play.Steps)
		return &copied
	})
	placeDeclaredTasks(&whole)
	script, _, err := shell.ApplyWithoutSecrets(&whole)
	return fmt.Sprintf("%x", sha256.Sum256(script)), err
}

func revisionFile(host ir.Host) string { return "hosts/" + host.Name + "/revision" }

//go:embed launcher.sh
var launcherScript []byte

// Unpacked says where the hosts of a rollout have their bundle.
type Unpacked struct {
	Dir string
	// Signers, if set, is a list of allowed signers that counts in place of a host's own.
	Signers string
}

// Launcher returns what a rollout runs in place of apply.sh. It checks the signature before it runs anything
// of the bundle, and refuses the bundle of any other program, whose exchanges the rollout would mistake.
func Launcher(program *ir.Program, at Unpacked) ([]byte, error) {
	revision, err := revisionOf(program)
	values := fmt.Appendf(nil, "#!/bin/sh\nfolder=%s host=%s revision=%s given_signers=%s\n",
		shell.Quote(path.Clean(at.Dir)), shell.Quote(program.Host.Name), revision, shell.Quote(at.Signers))
	return slices.Concat(values, signatureScript, launcherScript), err
}
