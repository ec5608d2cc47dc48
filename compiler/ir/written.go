package ir

// AsWritten returns e with the playbook's words for it, unless it has some, or is as easy to read without.
func AsWritten(e Expr, written string) Expr {
	if written == "" || WrittenOf(e) != "" || !isComputed(e) {
		return e
	}
	switch e := e.(type) {
	case *Apply:
		if e.Op != OpConcat { // Its pieces are joined with those around it.
			return &Apply{e.Op, e.Args, written}
		}
	case *Cond:
		return &Cond{e.If, e.Then, e.Else, written}
	case *Collect:
		return &Collect{e.Count, e.Index, e.Where, e.Yield, written}
	}
	return e
}

// WrittenOf returns the playbook's words for e, if it has them.
func WrittenOf(e Expr) string {
	switch e := e.(type) {
	case *Apply:
		return e.Written
	case *Cond:
		return e.Written
	case *Collect:
		return e.Written
	}
	return ""
}

// isComputed reports whether e does more than compare and join variables. A condition
// is told from others by its address, so a copy is made only of one that reads a list or data.
func isComputed(e Expr) bool {
	return !AllParts(e, func(part Expr) bool {
		apply, ok := part.(*Apply)
		switch {
		case part.Type() == Data || part.Type() == List:
			return false
		case !ok || e.Type() == Bool:
			return true
		}
		return apply.Type() == Bool || apply.Op == OpConcat || apply.Op == OpIntText
	})
}
