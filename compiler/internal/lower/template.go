package lower

import (
	"cmp"
	"unique"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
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
	syntax := templar.Options{
		TrimBlocks: options.TrimBlocks, LstripBlocks: options.LstripBlocks, Newline: options.Newline,
		VariableStart: options.VariableStart, VariableEnd: options.VariableEnd,
		BlockStart: options.BlockStart, BlockEnd: options.BlockEnd,
		CommentStart: options.CommentStart, CommentEnd: options.CommentEnd,
	}
	whole := subject{file: source, options: unique.Make(syntax)}
	render := func(s *scope) (value.Value, error) {
		rendered, err := s.engine.File(source, syntax, &templateScope{s, template, whole})
		return s.outcomeOf(source.Text, rendered, err)
	}
	if source.Secret {
		return render(inner)
	}
	return inner.shared(whole, render)
}

// templateScope is a scope inside a template file.
type templateScope struct {
	*scope
	file project.Path
	// whole is the file as hosts share it.
	whole subject
}

// Shared implements templar.Sharer.
func (t *templateScope) Shared(passage templar.Passage) value.Value {
	if t.whole.file.Secret {
		return nil
	}
	what := t.whole
	what.purpose, what.offset = asPassage, passage.Offset()
	return t.precedent(what, func(s *scope) (value.Value, error) { return passage.Run(&templateScope{s, t.file, t.whole}), nil })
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
	if !t.admits(question{about: anInclude, name: name, from: t.file}) {
		return nil, errSpoilt
	}
	return t.includedTemplate(t.file, name)
}

func (s *scope) includedTemplate(from project.Path, name string) (*diag.Source, error) {
	return s.readIn(append(s.SearchPath("templates"), from.Dir().Join("templates"), from.Dir()), name)
}

// Template implements templar.Scope.
func (s *scope) Template(name string, _ *diag.Source) (*diag.Source, error) {
	if s.trial.spoil(); s.trial != nil {
		return nil, errSpoilt
	}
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
