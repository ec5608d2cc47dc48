package lower

import (
	"cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
)

// maxTemplateDepth bounds templates that look up templates.
const maxTemplateDepth = 32

// Render implements module.Context.
func (s *scope) Render(template project.Path, options module.TemplateOptions) (value.Value, error) {
	return s.RenderWith(template, options, nil)
}

// RenderWith implements lookup.Context.
func (s *scope) RenderWith(template project.Path, options module.TemplateOptions, vars map[string]value.Value) (value.Value, error) {
	if s.templates == maxTemplateDepth {
		return nil, value.Refuse("templates look each other up more than %d deep", maxTemplateDepth).WithHint("check whether %s looks itself up", template)
	}
	source, withheld, err := s.open(template, true)
	if source == nil {
		return withheld, err
	}
	inner := s.withLocals(vars)
	inner.templates++
	inner.describeTemplate(template, options)
	rendered, err := s.engine.File(source, options.Options, &templateScope{inner, template})
	return inner.outcomeOf(source.Text, rendered, err)
}

// templateScope is a scope inside a template file.
type templateScope struct {
	*scope
	file project.Path
}

func (s *scope) describeTemplate(file project.Path, options module.TemplateOptions) {
	s.locals["template_path"], s.locals["template_fullpath"] = value.String(options.Name), value.String(file.Abs())
	s.locals["template_destpath"] = cmp.Or[value.Value](options.Destination, value.None{})
	if s.resolve("ansible_managed") == nil {
		s.locals["ansible_managed"] = s.managed(options.Name)
	}
}

func (t *templateScope) Variable(name string) (value.Value, bool) {
	switch name {
	case "template_host", "template_uid", "template_mtime", "template_run_date":
		return value.Invalid{Err: value.Refuse("%s would make every build differ", name).WithHint("remove it, or use ansible_managed")}, true
	}
	return t.scope.Variable(name)
}

func (t *templateScope) Template(name string, _ *diag.Source) (*diag.Source, error) {
	return t.readIn(append(t.SearchPath("templates"), t.file.Dir().Join("templates"), t.file.Dir()), name)
}

// Template implements templar.Scope.
func (s *scope) Template(name string, _ *diag.Source) (*diag.Source, error) {
	return s.readIn([]project.Path{s.play.Dir}, name)
}

func (s *scope) readIn(dirs []project.Path, name string) (*diag.Source, error) {
	file, err := s.findIn(dirs, name)
	if err != nil {
		return nil, err
	}
	source, withheld, err := s.open(file, false) // Ansible does not decrypt what a template includes.
	if withheld != nil {
		return nil, value.NotKnown(withheld, "a template that is included")
	}
	return source, err
}
