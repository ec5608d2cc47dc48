package describe

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// moduleOptions has the module's code by its digest, after the options that it is given.
func moduleOptions(m *ir.Module) []Field {
	all := ModuleArguments(m)
	if m.Interpreter != nil {
		all = append(all, Field{Label: "run by", Value: m.Interpreter})
	}
	if name := m.Called[strings.LastIndexByte(m.Called, '.')+1:]; name != "" && name != m.Code.ShortName() {
		all = append(all, Field{Label: "called as", Value: ir.Text(name)})
	}
	const shown = 12
	return append(all, Field{Label: "module's sha256", Value: ir.Text(m.Code.Digest[:min(shown, len(m.Code.Digest))])})
}

// ModuleArguments returns a field for each option that a module is given, sorted by
// name. A string is its own text, unless it could pass for a value of another type.
func ModuleArguments(m *ir.Module) []Field {
	all, ok := entriesOf(m.Arguments)
	if !ok {
		return []Field{{Label: "all arguments", Value: m.Arguments}}
	}
	for i, field := range all {
		all[i].Value = plainest(field.Value)
	}
	slices.SortStableFunc(all, func(a, b Field) int { return strings.Compare(a.Label, b.Label) })
	return all
}

// entriesOf takes apart a dict that is written out, or a list of its keys and values.
func entriesOf(e ir.Expr) (all []Field, ok bool) {
	if maybe, isCond := e.(*ir.Cond); isCond { // These are omitted unless it holds.
		then, thenOK := entriesOf(maybe.Then)
		otherwise, elseOK := entriesOf(maybe.Else)
		for i, field := range then {
			then[i].Value = &ir.Cond{If: maybe.If, Then: field.Value, Else: &ir.Var{Name: "omit", Of: ir.Data}}
		}
		return then, thenOK && elseOK && len(otherwise) == 0
	}
	apply, ok := e.(*ir.Apply)
	switch {
	case !ok:
		return nil, false
	case apply.Op == ir.OpLiteral:
		var members map[string]json.RawMessage
		text, _ := ir.Known(apply.Args[0])
		err := json.Unmarshal([]byte(text), &members)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			all = append(all, Field{Label: name, Value: ir.OpLiteral.Of(ir.Text(members[name]))})
		}
		return all, err == nil
	case apply.Op == ir.OpDict:
		return entriesOf(apply.Args[0])
	case apply.Op == ir.OpFlatten:
		runs, _ := apply.Args[0].(*ir.Apply)
		ok = runs != nil && runs.Op == ir.OpList
		for i := 0; ok && i < len(runs.Args); i++ {
			var more []Field
			more, ok = entriesOf(runs.Args[i])
			all = append(all, more...)
		}
		return all, ok
	case apply.Op != ir.OpList || len(apply.Args)%2 != 0:
		return nil, false
	}
	for pair := range slices.Chunk(apply.Args, 2) {
		name, _ := ir.Known(plainest(pair[0]))
		if name == "" {
			return nil, false
		}
		all = append(all, Field{Label: name, Value: pair[1]})
	}
	return all, true
}

// plainest returns Data that is a string as that string, and any other scalar as a literal.
func plainest(e ir.Expr) ir.Expr {
	apply, ok := e.(*ir.Apply)
	if !ok || apply.Op != ir.OpData && apply.Op != ir.OpLiteral {
		return e
	}
	switch inner := apply.Args[0].(type) {
	case ir.Truth, ir.Number:
		return ir.OpLiteral.Of(ir.Text(Expr(inner)))
	case ir.Text:
		text := string(inner)
		if apply.Op == ir.OpLiteral && (!strings.HasPrefix(text, `"`) || json.Unmarshal([]byte(inner), &text) != nil) {
			return e
		} else if json.Valid([]byte(text)) && !strings.Contains(text, "\n") {
			return ir.OpLiteral.Of(ir.Text(Expr(ir.Text(text))))
		}
		return ir.Text(text)
	default:
		if apply.Op == ir.OpData {
			return inner
		}
	}
	return e
}
