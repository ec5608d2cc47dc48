// Package node is what the targets agree on about a node: the layout of the
// state folder, and where the boot unit and its script live. docs/apply.md
// describes the same layout for operators.
package node

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

const (
	// StateDir is the state folder, unless $ROLEC_STATE_DIR names another.
	StateDir = "/var/lib/rolec"
	// StateDirMode and StateFileMode keep the state from other users.
	StateDirMode, StateFileMode = 0o700, 0o600

	// BootUnit runs BootScript, with /bin/sh, until BootStamp exists.
	BootUnit     = "rolec-boot.service"
	BootUnitPath = "/etc/systemd/system/" + BootUnit
	// BootSessionPath is the PAM service that BootUnit names.
	BootSessionPath = "/etc/pam.d/rolec-boot"
	// BootScript makes one attempt. Preload holds the contents that it lacks, each
	// below it at the path that it is for. Both go when it has succeeded, or when
	// apply.sh takes over.
	BootScript = StateDir + "/boot.sh"
	Preload    = StateDir + "/preload"
	// BootStamp is written by BootScript when it has succeeded.
	BootStamp = StateDir + "/booted"

	// ResumeUnit goes on with an apply.sh that has rebooted. It names the PAM service at ResumeSessionPath.
	ResumeUnit        = "rolec-resume.service"
	ResumeUnitPath    = "/etc/systemd/system/" + ResumeUnit
	ResumeSessionPath = "/etc/pam.d/rolec-resume"
)

// Session is the text of both units' PAM services.
//
//go:embed session.pam
var Session string

// Debt is the name of a file in a journal's "debts". It is also one
// shell word that needs no quotes.
type Debt string

// SystemdReload is owed when a unit file has changed.
const SystemdReload Debt = "daemon-reload"

// maxNameLength leaves room in a file's name for what the runtime adds.
const maxNameLength = 120

// DebtTo returns the debt to a handler: ROLE:NAME, escaped as in a URL's query.
func DebtTo(handler ir.HandlerID) Debt {
	return Debt(shortened(escape(handler.Role) + ":" + escape(handler.Name)))
}

// JournalOf returns the name of a playbook's folder in the state folder's "journal". It needs no quotes.
func JournalOf(playbook string) string { return shortened(escape(cmp.Or(playbook, "-"))) }

func shortened(name string) string {
	if len(name) <= maxNameLength {
		return name
	}
	suffix := fmt.Sprintf(":%.12x", sha256.Sum256([]byte(name)))
	return name[:maxNameLength-len(suffix)] + suffix
}

func escape(text string) string {
	var out strings.Builder
	for i, b := range []byte(text) {
		switch {
		case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z', '0' <= b && b <= '9', b == '_', i > 0 && (b == '.' || b == '-'):
			out.WriteByte(b)
		case b == ' ':
			out.WriteByte('+')
		default:
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
