package jinja

import "github.com/rolec/rolec/compiler/internal/value"

// Who sees a change to a list or dict? A template that names a method such as
// append works on its own copies of the variables, so no other template does.
// Inside it containers are shared as in Python, but for one written as a
// literal: a call, a filter, an included file and the output get a copy of that.

// origin is how a list or dict came to be, in a run that may change it.
type origin struct {
	branch    *branch
	isLiteral bool
}

// own returns a value from outside the template as one that it may change.
func (r *run) own(v value.Value) value.Value {
	if r.copies {
		return privateCopy(v)
	}
	return v
}

// made accounts for a value that the template has just built.
func (r *run) made(v value.Value, isLiteral bool) (value.Value, error) {
	r.note(v, origin{r.branch, isLiteral})
	return v, r.account(v)
}

func (r *run) note(v value.Value, from origin) {
	if r.copies && from != (origin{}) && isContainer(v) {
		r.origins[v] = from
	}
}

func isContainer(v value.Value) bool {
	switch v.(type) {
	case *value.List, *value.Dict:
		return true
	}
	return false
}

func (r *run) isLiteral(v value.Value) bool {
	return r.copies && isContainer(v) && r.origins[v].isLiteral
}

// handOver returns v as it is passed on.
func (r *run) handOver(v value.Value) value.Value { return r.copyLiteral(v, r.branch) }

func (r *run) copyLiteral(v value.Value, in *branch) value.Value {
	if !r.isLiteral(v) {
		return v
	}
	copied := copyWith(v, func(item value.Value) value.Value { return r.copyLiteral(item, in) })
	r.steps += length(v)
	r.note(copied, origin{branch: in})
	return copied
}

func length(container value.Value) int { return container.(interface{ Len() int }).Len() }

// privateCopy returns a deep copy, each level of which is made when it is first read.
func privateCopy(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List, *value.Dict:
		return copyWith(v, privateCopy)
	case *value.View:
		items := map[string]value.Value{}
		return &value.View{Overlay: v.Overlay, Keys: v.Keys, Lookup: v.Lookup, Whole: v.Whole, MayBeEmpty: v.MayBeEmpty, Get: func(key string) value.Value {
			if items[key] == nil {
				items[key] = privateCopy(v.Get(key))
			}
			return items[key]
		}}
	case *value.Choice:
		return &value.Choice{If: v.If, Then: privateCopy(v.Then), Else: privateCopy(v.Else), From: v.From}
	}
	return v
}

func copyWith(container value.Value, item func(value.Value) value.Value) value.Value {
	if list, ok := container.(*value.List); ok {
		return list.Map(item)
	}
	return container.(*value.Dict).Map(item)
}
