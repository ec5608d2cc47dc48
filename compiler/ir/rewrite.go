package ir

// Replace returns e with parts replaced, outermost first. replace returns nil for
// one that stays. A part with nothing to replace is shared with e.
func Replace(e Expr, replace func(Expr) Expr) Expr {
	rewritten, _ := rewrite(e, replace)
	return rewritten
}

func rewrite(e Expr, replace func(Expr) Expr) (rewritten Expr, changed bool) {
	if other := replace(e); other != nil {
		return other, true
	}
	parts := make([]Expr, len(e.parts()))
	for i, part := range e.parts() {
		var differs bool
		parts[i], differs = rewrite(part, replace)
		changed = changed || differs
	}
	if !changed {
		return e, false
	}
	switch e := e.(type) {
	case *Apply:
		return &Apply{Op: e.Op, Args: parts}, true
	case *Cond:
		return &Cond{If: parts[0], Then: parts[1], Else: parts[2]}, true
	case *Collect:
		return &Collect{Count: parts[0], Index: e.Index, Where: parts[1], Yield: parts[2]}, true
	case *Scan:
		return &Scan{parts[0], e.Index, e.State, parts[1], parts[2]}, true
	case *With:
		return &With{e.Name, parts[0], parts[1]}, true
	case *Search:
		search := *e
		search.Pattern.Source, search.Subject = parts[0], parts[1]
		return &search, true
	case *Substitute:
		substitute := *e
		substitute.Pattern.Source, substitute.Subject, substitute.Replacement = parts[0], parts[1], parts[2]
		return &substitute, true
	}
	return Items(parts), true
}
