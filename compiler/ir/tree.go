package ir

import (
	"path"
	"strings"
)

// Tree returns a clean absolute path that a path expression is, or lies below:
// all of it if it is known, and otherwise the folder that it starts with.
func Tree(e Expr) (string, bool) {
	start, known := Known(e)
	if apply, ok := e.(*Apply); ok && apply.Op == OpConcat {
		start, _ = Known(apply.Args[0])
	}
	if !known {
		start = start[:strings.LastIndexByte(start, '/')+1]
	}
	return path.Clean(start), path.IsAbs(start)
}
