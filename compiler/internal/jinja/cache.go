package jinja

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

// If each of n hosts looped over all n, a fleet would cost n². So the results of
// costly evaluations are kept: those of whole templates, and of the loops and filters
// at the top of one that differs for each host.
//
// An evaluation is a pure function of what its Host tells it. A recorder stands between
// the two, and notes each variable and file that is read. A result is kept only if the Host
// was asked for nothing else, and it is used again only once the Host at hand has given
// identical answers. So the cache knows nothing of where variables come from, and a
// variable that holds a secret marks its reader all the same.

const (
	// minSteps is the work from which a result is worth keeping.
	minSteps = 32
	// maxResults bounds those of one text, whose inputs may differ for every host.
	maxResults = 48
)

// results holds those of one template or statement.
type results struct {
	all atomic.Pointer[[]result]
	// costly says that it has been so once. Until then its inputs are not noted, which spares most texts the work.
	costly atomic.Bool
	// used says that some result has been of use. A full cache with none is not looked at.
	used atomic.Bool
}

type result struct {
	inputs []input
	value  value.Value
	// steps and bytes are what it cost, against the limits.
	steps, bytes int
}

// input is one thing that an evaluation has read.
type input struct {
	question
	// value is nil for a variable that is not set.
	value   value.Value
	version *value.TableVersion
	file    *diag.Source
}

type question struct {
	about topic
	name  string
	// field is one that is read of the rows of a value.Table. It is empty for the table itself.
	field string
	// from is the file that includes a template.
	from *diag.Source
}

type topic uint8

const (
	aVariable topic = iota
	aSealedName
	aTable
	aTemplate
)

// recorder is the Host that an evaluation has. It does not embed the real one,
// so that a new method of Host must say here what it means for the cache.
type recorder struct {
	real Host
	on   bool
	// inputs are in the order of their first reading. Those from start on are the innermost evaluation's.
	inputs []input
	start  int
	// ahead holds the variables that a comparison has read, until the evaluation comes to them.
	ahead []input
	// cells are those that were read of tables.
	cells []cell
	// others counts the uses of the Host that are no inputs.
	others int
}

type cell struct {
	table      value.Table
	row, field string
}

// outside returns the real Host, for a use that keeps the result out of the cache.
func (r *recorder) outside() Host {
	r.others++
	return r.real
}

func (r *recorder) Names() []string               { return r.outside().Names() }
func (r *recorder) Warn(warning *diag.Diagnostic) { r.outside().Warn(warning) }

func (r *recorder) Draw(count int64, from value.Source) (value.Value, error) {
	return r.outside().Draw(count, from)
}

func (r *recorder) Template(name string, from *diag.Source) (*diag.Source, error) {
	file, err := r.real.Template(name, from)
	if err != nil {
		r.others++
	}
	r.note(input{question: question{about: aTemplate, name: name, from: from}, file: file})
	return file, err
}

func (r *recorder) Markup(text string, at diag.Pos) (value.Value, error) {
	return r.outside().Markup(text, at)
}

func (r *recorder) Sealed(name string) value.Value {
	v := r.real.Sealed(name)
	r.note(input{question: question{about: aSealedName, name: name}, value: v})
	return v
}

func (r *recorder) Variable(name string) (value.Value, bool) {
	if !r.on && r.ahead == nil {
		return r.real.Variable(name)
	}
	read := r.peek(name)
	r.ahead = slices.DeleteFunc(r.ahead, func(other input) bool { return other.name == name })
	if view, ok := read.value.(*value.View); ok && view.Table != nil && r.on {
		read.about = aTable
		r.note(read)
		return r.watched(name, view), true
	}
	r.note(read)
	return read.value, read.value != nil
}

// peek reads a variable, unless a comparison has done so already.
func (r *recorder) peek(name string) input {
	for _, read := range r.ahead {
		if read.name == name {
			return read
		}
	}
	v, isSet := r.real.Variable(name)
	if !isSet {
		v = nil
	}
	r.ahead = append(r.ahead, input{question: question{about: aVariable, name: name}, value: v})
	return r.ahead[len(r.ahead)-1]
}

func (r *recorder) note(read input) {
	if r.on && !slices.ContainsFunc(r.inputs[r.start:], func(known input) bool { return known.question == read.question }) {
		r.inputs = append(r.inputs, read)
	}
}

// watched returns a table that notes which of its cells are read.
func (r *recorder) watched(variable string, table *value.View) *value.View {
	watch := *table
	watch.Table, watch.Lookup = nil, r.outsideLookup(table)
	watch.Get = func(row string) value.Value {
		found := table.Get(row)
		fields, ok := found.(*value.View)
		if !ok {
			return found
		}
		get := func(field string) value.Value {
			r.note(input{question: question{about: aTable, name: variable, field: field}, value: table})
			r.cells = append(r.cells, cell{table.Table, row, field})
			return fields.Get(field)
		}
		keys := func() ([]string, error) {
			r.others++
			return fields.Keys()
		}
		return &value.View{Get: get, Keys: keys, Lookup: r.outsideLookup(fields)}
	}
	return &watch
}

func (r *recorder) outsideLookup(view *value.View) func(value.Unknown) value.Value {
	if view.Lookup == nil {
		return nil
	}
	return func(key value.Unknown) value.Value {
		r.others++
		return view.Lookup(key)
	}
}

// differs reads an input again, and reports whether the Host gives something else for it.
func (r *recorder) differs(old input) bool {
	switch old.about {
	case aSealedName:
		return r.Sealed(old.name) != nil
	case aTemplate:
		file, _ := r.Template(old.name, old.from)
		return file != old.file
	}
	v := r.peek(old.name).value
	same := value.Identical(old.value, v)
	if old.about == aTable {
		view, ok := v.(*value.View)
		same = ok && view.Table != nil && view.Table.Version(old.field) == old.version
	}
	if same {
		r.note(input{question: old.question, value: v})
	}
	return !same
}

// constant returns the inputs of the innermost evaluation, if they can be compared with another's.
func (r *recorder) constant(cells []cell) ([]input, bool) {
	inputs := slices.Clone(r.inputs[r.start:])
	for i, read := range inputs {
		if read.about == aTable {
			inputs[i] = input{question: read.question, version: read.value.(*value.View).Table.Version(read.field)}
			if inputs[i].version == nil {
				return nil, false
			}
		} else if read.value != nil && (read.about == aSealedName || !value.IsConstant(read.value)) {
			return nil, false
		}
	}
	return inputs, !slices.ContainsFunc(cells, func(c cell) bool { return !c.table.IsConstant(c.row, c.field) })
}

// cached returns a result that stands for evaluate, and true. Or else it calls evaluate,
// which returns nil for a result that must not be kept.
func (r *run) cached(kept *results, evaluate func() value.Value) (v value.Value, found bool) {
	host, known := &r.host, kept.load()
	outerStart, outerOn := host.start, host.on
	mayKeep := kept.costly.Load() && len(known) < maxResults
	if !mayKeep && !kept.used.Load() {
		known = nil
	}
	host.start, host.on = len(host.inputs), host.on || mayKeep
	defer func() { host.start, host.on = outerStart, outerOn }()
	for _, old := range known {
		// Only the evaluation itself can say where it passes a limit.
		if r.steps+old.steps <= maxSteps && r.bytes+old.bytes <= maxBytes && !slices.ContainsFunc(old.inputs, host.differs) {
			r.steps, r.bytes = r.steps+old.steps, r.bytes+old.bytes
			kept.used.Store(true)
			return ownCopy(old.value), true
		}
	}
	steps, bytes, cells, others := r.steps, r.bytes, len(host.cells), host.others
	v = evaluate()
	list, isList := v.(*value.List)
	isCostly := r.steps-steps >= cmp.Or(r.env.CacheFrom, minSteps) || isList && list.Len() > value.ShortList
	if !isCostly || !value.IsKey(v) && (!isList || !list.IsFlat()) {
		return v, false
	}
	kept.costly.Store(true)
	if !mayKeep || host.others > others || len(known)*value.Measure(v).Bytes > value.MaxBytes {
		return ownCopy(v), false
	}
	if inputs, ok := host.constant(host.cells[cells:]); ok {
		if isList {
			v = list.Indexed()
		} else if text, isText := v.(value.String); isText {
			v = value.String(strings.Clone(string(text))) // It may be a small part of some output.
		}
		kept.add(result{inputs, v, r.steps - steps, r.bytes - bytes})
	}
	return ownCopy(v), false
}

// ownCopy keeps two evaluations from giving one and the same list, which value.Choose could tell.
func ownCopy(v value.Value) value.Value {
	if list, ok := v.(*value.List); ok {
		return list.Clone()
	}
	return v
}

func (k *results) load() []result {
	if all := k.all.Load(); all != nil {
		return *all
	}
	return nil
}

// add may lose a result that another host adds at the same time, which costs only time.
func (k *results) add(more result) { k.all.Store(new(append(slices.Clip(k.load()), more))) }

// executeCached executes a statement, or prints what it has printed for the same inputs.
func (s site) executeCached(next statement, out *output) (err error) {
	kept := s.resultsOf(next)
	if kept == nil || !out.textual || out.muted {
		return next.execute(s, out)
	}
	printed, found := s.run.cached(kept, func() value.Value {
		parts, text, errors := len(out.parts), out.pending.Len(), len(s.run.errors)
		err = next.execute(s, out)
		if err != nil || len(out.parts) > parts || len(s.run.errors) > errors || !s.hasNoState() {
			return nil
		}
		return value.String(out.pending.String()[text:])
	})
	if !found {
		return err
	}
	text := printed.(value.String)
	if out.size+len(text) > value.MaxBytes {
		return next.execute(s, out) // It fails, and says where.
	}
	out.size += len(text)
	out.pending.WriteString(string(text))
	return nil
}

// resultsOf returns the cache of a loop or a filter whose output depends on nothing but the Host, or else nil.
func (s site) resultsOf(next statement) *results {
	if !s.hasNoState() {
		return nil
	}
	switch next := next.(type) {
	case *forStatement:
		return &next.results
	case *printStatement:
		if _, filters := next.value.(*application); filters {
			return &next.results
		}
	}
	return nil
}

// hasNoState reports whether the site is at the top of a template that has set,
// called, extended, escaped and changed nothing, and that the node has no say in.
func (s site) hasNoState() bool {
	r := s.run
	isAtTop := r.calls == 1 && s.frame == s.unit.root && s.unit.parent == nil
	return isAtTop && len(s.frame.bindings) == 0 && r.markup == nil && !r.copies && r.branch == nil
}
