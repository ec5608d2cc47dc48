package jinja

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

// unit is a template while it runs.
type unit struct {
	Template
	tree *tree
	// isolated hides the host's variables, as an import without context does.
	isolated bool
	// root holds the variables at the top, which blocks can see.
	root *frame
	// parent is the template that this one extends, and child the one that extends it.
	parent, child *unit
}

// runUnit runs the site's template, and then the one that it extends.
func (s site) runUnit(out *output) error {
	if err := s.run.enter(); err != nil {
		return err
	}
	defer s.run.leave()
	s.unit.root = s.frame
	muted := out.muted
	err := s.execute(s.unit.tree.body, out)
	out.muted = muted
	if err != nil || s.unit.parent == nil {
		return err
	}
	s.unit = s.unit.parent
	return s.runUnit(out)
}

// open loads the first of the templates that an expression names. If there is
// none and that is allowed, it returns nil.
func (s site) open(name expression, mayBeMissing bool) (*unit, error) {
	v, err := s.eval(name)
	if err != nil {
		return nil, err
	}
	names := []value.Value{v}
	if list, ok := v.(*value.List); ok {
		names = list.Items()
	}
	var missing error = value.Raise("the list of templates is empty")
	for _, candidate := range names {
		text, err := value.KnownText(candidate, "the name of a template")
		if err != nil {
			return nil, err
		}
		source, err := s.run.host.Template(text, s.pos().Source)
		missing = err
		if value.IsRaised(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		syntax := s.unit.Syntax
		syntax.LiteralBackslashes = false
		loaded, err := s.run.env.load(Template{Text: source.Text, Syntax: syntax, PosAt: source.PosAt})
		if err == nil {
			loaded.isolated, err = s.unit.isolated, s.run.spend(loadSteps, 0)
		}
		return loaded, err
	}
	if mayBeMissing {
		return nil, nil
	}
	return nil, missing
}

// loadSteps is what finding a template costs, against maxSteps.
const loadSteps = 100

// within returns the site at the top of another template.
func (s site) within(other *unit, withContext bool) site {
	s.unit, s.at = other, 0
	if !withContext {
		other.isolated, s.frame = true, nil
	}
	// The other template gets copies of the literals, as a call would.
	outer := s.frame
	s = s.inner()
	for f := outer; f != nil; f = f.parent {
		for _, local := range f.bindings {
			if visible, _ := s.frame.get(local.name); s.run.isLiteral(visible) {
				s.frame.bind(local.name, s.run.handOver(visible))
			}
		}
	}
	return s.inner()
}

func (i *includeStatement) execute(s site, out *output) error {
	included, err := s.open(i.name, i.ignoreMissing)
	if err != nil || included == nil {
		return err
	}
	return s.within(included, i.withContext).runUnit(out)
}

func (i *importStatement) execute(s site, _ *output) error {
	imported, err := s.open(i.name, false)
	if err != nil {
		return err
	}
	inside := s.within(imported, i.withContext)
	if err := inside.runUnit(&output{textual: true, discarded: true}); err != nil {
		return err
	}
	exports := module{inside.frame}
	if i.alias != "" {
		return s.set(i.alias, exports)
	}
	for n, name := range i.names {
		if err := s.set(i.aliases[n], s.settle(exports.get(name))); err != nil {
			return err
		}
	}
	return nil
}

// module is an imported template.
type module struct{ top *frame }

func (module) TypeName() string { return "TemplateModule" }

func (m module) attribute(_ site, name string) (value.Value, error) { return m.get(name), nil }

func (m module) get(name string) value.Value {
	if i := m.top.index(name); i >= 0 && !strings.HasPrefix(name, "_") {
		return m.top.bindings[i].value
	}
	names := m.top.names()
	return value.Missing("the imported template does not export %q", name).Suggesting(func() string { return wording.Hint(name, names, "define it at the top of that template") })
}

func (e *extendsStatement) execute(s site, out *output) error {
	switch {
	case s.frame != s.unit.root:
		return value.Raise("extends belongs at the top of a template")
	case s.unit.parent != nil:
		return value.Raise("a template can extend only one other")
	case s.frame.born != s.run.branch:
		return value.NotKnown(s.run.branch.source(), "whether a template extends another")
	}
	parent, err := s.open(e.name, false)
	if err != nil {
		return err
	}
	s.unit.parent, parent.child, out.muted = parent, s.unit, true
	return nil
}

// block is one template's version of a block.
type block struct {
	name  string
	owner *unit
	scope *frame
}

// findBlock returns the version of a block in a template, or else in the nearest that it extends.
func findBlock(name string, from *unit, scope *frame) (block, bool) {
	for from != nil && from.tree.blocks[name] == nil {
		from = from.parent
	}
	return block{name, from, scope}, from != nil
}

func (u *unit) lastChild() *unit {
	for u.child != nil {
		u = u.child
	}
	return u
}

func (b *blockStatement) execute(s site, out *output) error {
	if out.muted {
		return nil
	}
	scope := s.unit.root
	if b.scoped {
		scope = s.frame
	}
	found, _ := findBlock(b.name, s.unit.lastChild(), scope)
	if b.required && found.owner == s.unit {
		return value.Raise("the block %q is required, but no template fills it", b.name)
	}
	return found.run(s, out)
}

func (b block) run(s site, out *output) error {
	if err := s.run.enter(); err != nil {
		return err
	}
	defer s.run.leave()
	s.unit, s.frame = b.owner, s.run.newFrame(b.scope)
	if inherited, ok := findBlock(b.name, b.owner.parent, b.scope); ok {
		s.frame.bind("super", inherited)
	} else {
		s.frame.bind("super", value.Missing("no parent template has a block %q", b.name))
	}
	return s.execute(b.owner.tree.blocks[b.name].body, out)
}

func (block) TypeName() string { return "BlockReference" }

func (b block) call(s site, args []value.Value, named *value.Dict) (value.Value, error) {
	if _, _, err := (Function{}).bind(b.name, nil, args, named); err != nil {
		return nil, err
	}
	return new(output).gather(func(out *output) error { return b.run(s, out) })
}

// templateSelf is the variable self, whose attributes are the blocks.
type templateSelf struct{ unit *unit }

func (templateSelf) TypeName() string { return "TemplateReference" }

func (t templateSelf) attribute(_ site, name string) (value.Value, error) {
	if found, ok := findBlock(name, t.unit.lastChild(), t.unit.root); ok {
		return found, nil
	}
	return value.Missing("there is no block %q", name), nil
}
