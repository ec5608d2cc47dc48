package awk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// writer writes terms, and the functions that some of them become.
type writer struct {
	// names has the source of each term that has been written.
	names     map[*term]string
	functions []string
}

const (
	// shortSource is the length up to which a quick term reads better in its place than kept.
	shortSource = 60
	// longSource is the length past which a term gets a function, for readers and for awk's parser.
	longSource = 200
)

func (w *writer) fill(format string, parts []*term) string {
	sources := make([]any, len(parts))
	for i, part := range parts {
		sources[i] = w.source(part)
	}
	return fmt.Sprintf(format, sources...)
}

func (w *writer) source(t *term) string {
	if source, ok := w.names[t]; ok {
		return source
	}
	source := w.fill(t.format, t.parts)
	if t.locals != nil {
		source = w.define("loop", t, t.locals, source)
	}
	if w.isWorthKeeping(t, source) {
		slot, indexes := len(w.functions)+1, cmp.Or(strings.Join(t.free, " SUBSEP "), `""`)
		source = w.define("kept", t, nil, fmt.Sprintf("\treturn isKept(%d, %s) ? recall(%[1]d) : keep(%[1]d, %[2]s, %s)\n", slot, indexes, source))
	} else if len(source) > longSource && len(t.parts) > 0 {
		source = w.define("part", t, nil, "\treturn "+source+"\n")
	}
	w.names[t] = source
	return source
}

func (w *writer) isWorthKeeping(t *term, source string) bool {
	if t.uses < 2 && !t.invariant || len(t.parts) == 0 {
		return false
	}
	return len(source) > shortSource || w.doesCostlyWork(t)
}

func (w *writer) doesCostlyWork(t *term) bool {
	return !strings.HasPrefix(w.names[t], "kept") && (t.costly || slices.ContainsFunc(t.parts, w.doesCostlyWork))
}

// define adds a function of a term's loop variables, and returns its call.
func (w *writer) define(stem string, t *term, locals []string, body string) string {
	name, params := fmt.Sprint(stem, len(w.functions)+1), strings.Join(t.free, ", ")
	declared := params
	if locals != nil {
		declared = strings.TrimPrefix(params+",   ", ",") + strings.Join(locals, ", ")
	}
	w.functions = append(w.functions, "function "+name+"("+declared+") {\n"+body+"}\n")
	return name + "(" + params + ")"
}
