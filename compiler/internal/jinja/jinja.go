// Package jinja evaluates Jinja templates partially: what is known is computed,
// and what only the node knows is left as text with holes and branches (see
// package value). It knows nothing of Ansible, and has no filters or tests of
// its own: an Environment supplies them.
//
// Output is native, as in Jinja2's NativeEnvironment: a template, macro or block
// that prints one value gives that value, and one that prints none gives None.
//
// It is ours because gonja v2.9.1, the one Go library on offer, refused sources
// in 19 of 49 public role repositories, differed from Jinja2 in 34 of 97 cases
// (21 of them silently), and hides the parts of its syntax tree that partial
// evaluation needs.
package jinja

import (
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/memo"
)

// Environment holds what templates can call, and every template parsed so far.
// It is safe for concurrent use, once its fields are set.
type Environment struct {
	Filters, Tests map[string]Function
	// Plugins may be nil.
	Plugins Plugins
	// Globals are seen where no variable has the name, beside Jinja's own.
	Globals map[string]value.Value
	// Printable returns a value as it is to be printed among other text. It may be nil.
	Printable func(value.Value) value.Value
	// CacheFrom, if set, replaces minSteps. It changes only the time that is taken.
	CacheFrom int

	trees memo.Values[treeKey, *tree]
	// waited sums the nanoseconds of Waiting.
	waited atomic.Int64
}

type treeKey struct {
	text   string
	syntax Syntax
}

// Scope is what a template can see.
type Scope interface {
	// Variable returns a value that the evaluation will not change. It is data,
	// and is never rendered again. It may be Invalid, Undefined or known only at run time.
	Variable(name string) (value.Value, bool)
	// Sealed returns what a name is that nothing else defines, if a file that
	// could not be read may define it, and otherwise nil.
	Sealed(name string) value.Value
	// Names lists the variables, for hints.
	Names() []string
	// Template finds the file that an include, import or extends names. If there
	// is none, the error is one that value.IsRaised.
	Template(name string, from *diag.Source) (*diag.Source, error)
	Files
	// Draw returns a number from 0 to count-1, which the node draws on each run.
	Draw(count int64, from value.Source) (value.Value, error)
	Warn(*diag.Diagnostic)
}

// Files looks at paths of the compiler's.
type Files interface {
	// FileType gives the type bits of a path's mode.
	FileType(name string, followLink bool) (kind fs.FileMode, exists bool, err error)
	// FileNames lists a folder in order. What is no folder has none.
	FileNames(folder string) ([]string, error)
	// RealPath makes a path absolute, and follows its links as far as it exists.
	RealPath(name string) (string, error)
	// IsOwnFile reports whether a path is in the project or one of its roles.
	IsOwnFile(name string) bool
}

// Host is the world outside one evaluation.
type Host interface {
	Scope
	// Markup returns the value of a string literal that itself holds markup.
	Markup(text string, at diag.Pos) (value.Value, error)
	// Getenv reads the environment of the compiler.
	Getenv(name string, at diag.Pos) (text string, isSet bool)
}

// Template is a text to evaluate.
type Template struct {
	Text   string
	Syntax Syntax
	// PosAt returns the place of a byte offset into Text.
	PosAt func(offset int) diag.Pos
	// AllErrors goes on after a value that cannot be printed, and joins the errors.
	AllErrors bool
}

// longTemplate is the length from which a template is likely to print about as much as it holds.
const longTemplate = 256

// Evaluate returns the output of a template, or the value of an expression.
// Every error is a *value.Error with a position.
func (e *Environment) Evaluate(template Template, host Host) (value.Value, error) {
	loaded, err := e.load(template)
	if err != nil {
		return nil, err
	}
	r := &run{env: e, host: recorder{real: host}, copies: loaded.tree.mutates, started: e.clock()}
	if r.copies {
		r.copied, r.origins = &frame{}, map[value.Value]origin{}
	}
	result, _ := r.cached(&loaded.tree.results, func() (v value.Value) {
		v, err = r.evaluate(loaded)
		return v
	})
	return result, err
}

func (r *run) evaluate(loaded *unit) (result value.Value, err error) {
	s, template := site{run: r, unit: loaded, frame: &frame{}}, loaded.Template
	if loaded.tree.expression != nil {
		s.at = loaded.tree.expression.place()
		result, err = s.eval(loaded.tree.expression)
		result = s.asWritten(result, strings.TrimSpace(template.Text))
	} else {
		out := output{tolerant: template.AllErrors}
		if len(template.Text) > longTemplate {
			out.pending.Grow(len(template.Text))
		}
		err = s.runUnit(&out)
		if err == nil {
			result, err = out.result()
		}
		if len(out.held) == 1 {
			s = out.held[0].site
		}
	}
	if err == nil {
		err = s.checkResult(result)
	}
	err = s.placed(err)
	if err != nil && !r.hasReported(err) {
		r.errors = append(r.errors, err)
	}
	switch len(r.errors) {
	case 0:
		return value.Used(result, false), nil
	case 1:
		return nil, r.errors[0]
	}
	return nil, errors.Join(r.errors...)
}

func (e *Environment) load(template Template) (*unit, error) {
	key := treeKey{template.Text, template.Syntax}
	parsed := e.trees.Get(key, func() *tree { return e.parse(template.Text, template.Syntax) })
	if parsed.err != nil {
		return nil, value.At(template.PosAt(parsed.err.at), parsed.err.err)
	}
	return &unit{Template: template, tree: parsed}, nil
}

func (s site) checkResult(v value.Value) error {
	switch v.(type) {
	case object, callable:
		return value.Raise("the result is %s, not data", value.AType(v)).WithHint("call it with (), or write x['name'] if it is meant as a key")
	}
	if err := value.Fault(v); err != nil {
		return err
	}
	return s.run.recheck(v)
}
