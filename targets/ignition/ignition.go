// Package ignition writes a program as an Ignition config.
package ignition

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// Config returns config.ign.
func Config(*ir.Program) ([]byte, diag.List) { return []byte("{}\n"), nil }

// Butane returns config.bu.
func Butane(*ir.Program) ([]byte, diag.List) { return []byte("{}\n"), nil }
