package shell

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// Under Ansible each task is a new login, and so has the umask that earlier tasks
// have configured. A script that may configure one follows it too.

// umaskNames are those by which a task gets at the settings of pam_umask.
var umaskNames = []string{"login.defs", "/pam.d", "pam_umask", "pam-auth-update", "authselect"}

// maxScanned bounds the texts that may be a path, a command or a script.
const maxScanned = 64 << 10

func mayConfigureUmask(program *ir.Program) bool {
	found := false
	program.Walk(func(step ir.Step) bool {
		inputs, _ := ir.Operands(step)
		for _, input := range inputs {
			ir.WalkExpr(*input, func(e ir.Expr) {
				if text, _ := ir.Known(e); !found && len(text) <= maxScanned {
					found = slices.ContainsFunc(umaskNames, func(name string) bool { return strings.Contains(text, name) })
				}
			})
		}
		return !found
	})
	return found
}
