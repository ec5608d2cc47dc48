package jinja

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
)

// In Jinja, the filters escape, safe and tojson give Markup: a string that
// escapes whatever + or % or a method joins to it, and is not escaped again.
// Roles do not mean to use that. So strings here carry no mark; a run only
// remembers which texts may be Markup, and refuses what would then differ.

// mark notes that a result may be Markup.
func (r *run) mark(result value.Value) {
	if _, isText := value.StringExpr(result); !isText {
		return
	} else if r.markup == nil {
		r.markup = map[value.Value]bool{}
	}
	r.markup[result] = true
}

func (r *run) isMarkup(v value.Value) bool { return r.markup != nil && r.markup[v] }

// joinText applies + or % to a string.
func (s site) joinText(a, b value.Value, join func(a, b value.Value) (value.Value, error)) (value.Value, error) {
	if err := s.run.checkJoined(a, b); err != nil {
		return nil, err
	}
	joined, err := join(a, b)
	if s.run.isMarkup(a) || s.run.isMarkup(b) {
		s.run.mark(joined)
	}
	return joined, err
}

// checkMethod fails if a method of Markup would escape one of its arguments.
func (r *run) checkMethod(name string, operand value.Value, args []value.Value, named *value.Dict) error {
	switch {
	case name == "format" && named != nil:
		return r.checkJoined(operand, slices.Concat(args, named.Values().Items())...)
	case name == "format", name == "join":
		return r.checkJoined(operand, args...)
	case name == "replace" && len(args) > 1:
		return r.checkJoined(operand, args[1])
	}
	return nil
}

// checkJoined fails if joining others to text would escape some of them.
func (r *run) checkJoined(text value.Value, others ...value.Value) error {
	if r.isMarkup(text) && slices.ContainsFunc(others, r.wouldEscape) {
		return value.Refuse("Ansible would escape for HTML what is joined here to the result of escape, safe or tojson").
			WithHint("join them with ~")
	}
	return nil
}

func (r *run) wouldEscape(v value.Value) bool {
	if list, ok := v.(*value.List); ok {
		return slices.ContainsFunc(list.Items(), hasHTMLSigns)
	}
	return !r.isMarkup(v) && hasHTMLSigns(v)
}

// hasHTMLSigns reports whether escaping could change the text of v.
func hasHTMLSigns(v value.Value) bool {
	if text, ok := v.(value.String); ok {
		return strings.ContainsAny(string(text), `<>&'"`)
	}
	return !value.IsNumber(v)
}

// CheckNotMarkup fails if escaping would change the operand, where Jinja may leave it.
func (c *Call) CheckNotMarkup() error {
	if c.site.run.isMarkup(c.Operand) && hasHTMLSigns(c.Operand) {
		return value.Refuse("Ansible does not escape the result of escape, safe or tojson").WithHint("leave %s out, or use forceescape", c.Name)
	}
	return nil
}
