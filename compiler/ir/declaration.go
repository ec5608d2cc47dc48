package ir

import "github.com/rolec/rolec/compiler/diag"

// Declaration is a secret that a role asks to have made.
type Declaration struct {
	Pos diag.Pos
	// Name is its path below secrets/, without an extension.
	Name string
}
