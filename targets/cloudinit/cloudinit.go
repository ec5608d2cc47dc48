// Package cloudinit writes a program as cloud-init user-data.
package cloudinit

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// UserData returns a #cloud-config document.
func UserData(*ir.Program) ([]byte, diag.List) { return []byte("#cloud-config\n"), nil }
