// Package templar is the dialect of Jinja that ansible-core 2.20 speaks.
package templar

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Scope is what a template can see.
type Scope interface {
	// Variable returns a variable's value, which is data and is never rendered
	// again. It may be Invalid, Undefined or known only at run time.
	Variable(name string) (value.Value, bool)
	// Names lists the variables, for hints.
	Names() []string
	// Lookup runs a lookup plugin and returns the list of its results.
	Lookup(call LookupCall) (value.Value, error)
	// Template finds the file that an include, import or extends names.
	Template(name string, from *diag.Source) (*diag.Source, error)
	Warn(*diag.Diagnostic)
}

// LookupCall is one use of lookup, query or q.
type LookupCall struct {
	Name    string
	Terms   []value.Value
	Options *value.Dict
	Pos     diag.Pos
}

// Text is a template or an expression inside another file.
type Text struct {
	Source string
	// PosAt returns the place in that file of a byte offset into Source.
	PosAt func(offset int) diag.Pos
}

// Options are the template module's settings. An empty string means the default.
type Options struct {
	TrimBlocks, LstripBlocks   bool
	Newline                    string
	VariableStart, VariableEnd string
	BlockStart, BlockEnd       string
	CommentStart, CommentEnd   string
}

// Engine renders templates. It is safe for concurrent use.
type Engine struct{}

// New returns an engine.
func New() *Engine { return &Engine{} }

// IsTemplate reports whether Ansible would render text.
func IsTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#") || strings.HasPrefix(text, "#jinja2:")
}

var errNoEvaluator = value.Refuse("templates cannot be rendered")

// Value renders a string in a YAML value.
func (e *Engine) Value(text Text, scope Scope) (value.Value, error) { return nil, errNoEvaluator }

// Expression evaluates a bare expression.
func (e *Engine) Expression(text Text, scope Scope) (value.Value, error) { return nil, errNoEvaluator }

// File renders a template file.
func (e *Engine) File(source *diag.Source, options Options, scope Scope) (value.Value, error) {
	return nil, errNoEvaluator
}

// Names lists the filters and the tests.
func (e *Engine) Names() (filters, tests []string) { return nil, nil }
