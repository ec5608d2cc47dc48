package wiring

import (
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// TreeOf returns a clean absolute path that a path expression is, or lies below:
// all of it if it is known, and otherwise the folder that it starts with.
func TreeOf(e ir.Expr) (string, bool) {
	start, known := ir.Known(e)
	if apply, ok := e.(*ir.Apply); ok && apply.Op == ir.OpConcat {
		start, _ = ir.Known(apply.Args[0])
	}
	if !known {
		start = start[:strings.LastIndexByte(start, '/')+1]
	}
	return path.Clean(start), path.IsAbs(start)
}
