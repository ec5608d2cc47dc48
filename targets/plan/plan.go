// Package plan describes a program for a person.
package plan

import "github.com/rolec/rolec/compiler/ir"

// Text returns the program's steps in order.
func Text(p *ir.Program) string { return p.Host.Name + "\n" }
