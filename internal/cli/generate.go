package cli

import (
	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// compileForBuild compiles a project, after making the secrets that it lacks.
func (a *app) compileForBuild(options compiler.Options) ([]*ir.Program, diag.List) {
	return compiler.Compile(options)
}
