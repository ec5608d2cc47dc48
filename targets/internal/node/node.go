// Package node is what the targets agree on about a node: the layout of the
// state folder, and where the boot unit and its script live. docs/apply.md
// describes the same layout for operators.
package node

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

const (
	// StateDir is the state folder, unless $ROLEC_STATE_DIR names another.
	StateDir = "/var/lib/rolec"
	// StateVersion is the format of the state folder.
	StateVersion = "1"
	// StateDirMode and StateFileMode keep the state from other users.
	StateDirMode, StateFileMode = 0o700, 0o600

	// BootUnit runs BootScript, with /bin/sh, until BootStamp exists.
	BootUnit     = "rolec-boot.service"
	BootUnitPath = "/etc/systemd/system/" + BootUnit
	// BootScript makes one attempt. Where it exists, apply.sh stops and removes
	// BootUnit and then deletes it.
	BootScript = StateDir + "/boot.sh"
	// BootStamp is written by BootScript when it has succeeded.
	BootStamp = StateDir + "/booted"
)

// Debt is the name of a file in the state folder's "debts". It is also one
// shell word that needs no quotes.
type Debt string

// SystemdReload is owed when a unit file has changed.
const SystemdReload Debt = "daemon-reload"

// maxDebtLength leaves room, in a file name, for the name of a saved value.
const maxDebtLength = 120

// DebtTo returns the debt to a handler: ROLE:NAME, escaped as in a URL's query.
func DebtTo(handler ir.HandlerID) Debt {
	key := escape(handler.Role) + ":" + escape(handler.Name)
	if len(key) > maxDebtLength {
		suffix := fmt.Sprintf(":%.12x", sha256.Sum256([]byte(key)))
		key = key[:maxDebtLength-len(suffix)] + suffix
	}
	return Debt(key)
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

// File is a file with its whole content.
type File struct {
	Path, Content string
}

// PreloadedState returns the files, sorted by path, that a boot format writes
// with StateFileMode to record that it wrote managed and so incurred debts.
// StateDir itself needs StateDirMode.
func PreloadedState(managed []File, debts []Debt) []File {
	var state []File
	for _, debt := range slices.Compact(slices.Sorted(slices.Values(debts))) {
		state = append(state, File{Path: StateDir + "/debts/" + string(debt)})
	}
	var records, content []byte
	for _, file := range managed {
		if !strings.Contains(file.Path, "\n") {
			content = append(content[:0], file.Content...)
			records = fmt.Appendf(records, "preloaded %x %s\n", sha256.Sum256(content), file.Path)
		}
	}
	if len(records) > 0 {
		state = append(state, File{StateDir + "/files", string(records)})
	}
	if len(state) > 0 {
		state = append(state, File{StateDir + "/version", StateVersion + "\n"})
	}
	return state
}
