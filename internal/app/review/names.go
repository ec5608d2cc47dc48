package review

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// matchNames renames variables so that one name means one thing on both sides:
// the same field of the same step's result. Renaming a result is then no
// difference, and giving its name to another step's is one.
func matchNames(pairs []*pair) (restore func()) {
	original := map[*ir.Var]string{}
	rename := func(v *ir.Var, name string) {
		if _, done := original[v]; !done {
			original[v], v.Name = v.Name, name
		}
	}
	type orphan struct {
		*ir.Var
		site *wiring.Site
	}
	var orphans []orphan
	taken := map[string]bool{}
	for _, p := range pairs {
		after := outputsOf(p.new)
		for _, v := range after {
			taken[v.Name] = true
		}
		for _, old := range outputsOf(p.old) {
			if at := slices.IndexFunc(after, func(v *ir.Var) bool { return v.Of == old.Of && fieldName(v) == fieldName(old) }); at >= 0 {
				rename(old, after[at].Name)
				after = slices.Delete(after, at, at+1)
			} else {
				orphans = append(orphans, orphan{old, p.old})
			}
		}
	}
	for _, old := range orphans {
		if taken[old.Name] {
			rename(old.Var, old.Name+" (of "+title(old.site)+")")
		}
	}
	return func() {
		for v, name := range original {
			v.Name = name
		}
	}
}

func outputsOf(site *wiring.Site) []*ir.Var {
	if site == nil {
		return nil
	}
	_, outputs := ir.Operands(site.Step)
	if site.Call != nil && site.Step != site.Call {
		_, more := ir.Operands(site.Call)
		outputs = append(outputs, more...)
	}
	return lists.Map(outputs, func(output **ir.Var) *ir.Var { return *output })
}

// fieldName returns the "stdout" of "result.stdout".
func fieldName(v *ir.Var) string {
	_, field, _ := strings.Cut(v.Name, ".")
	return field
}
