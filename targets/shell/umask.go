package shell

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Under Ansible each task is a new login, and so has the umask that earlier tasks
// have configured. A script that may configure one follows it too.

// umaskNames are those by which a task gets at the settings of pam_umask.
var umaskNames = []string{"login.defs", "/pam.d", "pam_umask", "pam-auth-update", "authselect"}

// maxScanned bounds the texts that may be a path, a command or a script.
const maxScanned = 64 << 10

func mayConfigureUmask(program *ir.Program) bool {
	for text := range walk.InputParts[ir.Text](walk.Plays(program)) {
		if len(text) <= maxScanned && slices.ContainsFunc(umaskNames, func(name string) bool { return strings.Contains(string(text), name) }) {
			return true
		}
	}
	return false
}
