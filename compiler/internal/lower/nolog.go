package lower

import (
	"maps"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// hidesAs returns the secret that a task's keywords make of what it holds, if any.
func (r *taskRun) hidesAs(s *scope) string {
	if s.says(playbook.NoLog, true) || r.isInPrivateFile() {
		return secrecy.NoLog
	}
	// A built-in role says "diff: false" only of files whose secrets come from secrets/.
	isBuiltin := r.frame.role != nil && r.frame.role.Dir.IsBuiltin()
	if r.traits().Prints == module.PrintsNoContent && s.says(playbook.Diff, false) && !isBuiltin {
		return secrecy.NoDiff
	}
	return ""
}

// isInPrivateFile reports whether the task is written where readers do not see it, in any but the playbook that was named.
func (r *taskRun) isInPrivateFile() bool {
	if files := r.frame.files; len(files) > 0 {
		return files[len(files)-1].IsPrivate()
	}
	return r.frame.role == nil && isPrivate(r.play.Play)
}

func isPrivate(p *fleet.Play) bool {
	return len(p.Imports) > 0 && p.Dir.Join(path.Base(p.Pos.File())).IsPrivate()
}

// noteHiding reads those keywords for the item that is being lowered.
func (r *taskRun) noteHiding(s *scope) {
	r.hides = r.hidesAs(s)
	if r.hides != "" {
		r.label = ""
	}
	if r.hides == secrecy.NoLog {
		r.hidAny = true
		r.mark(marks.Of(r.hides))
	}
}

// noteUnder is note for the problems of a file of tasks, which no_log may cover from outside.
func (l *lowerer) noteUnder(f frame, problems diag.List) {
	first := len(l.problems)
	l.note(problems)
	if len(problems) > 0 && l.scope(f).says(playbook.NoLog, true) {
		for _, problem := range l.problems[first:] {
			problem.Unquoted = true
		}
	}
}

// says reports whether a keyword has a value, or may have it.
func (s *scope) says(which playbook.Setting, wanted bool) bool {
	if s.settings[which] == nil {
		return false
	}
	var v value.Value
	s.apart(func() { v = s.evaluate(s.keyword(which)) })
	on, err := value.Boolean(v)
	return v != value.None{} && v != value.Omit{} && (err != nil || on == wanted)
}

// hideArguments returns a call's arguments with their secrets hidden, and notes by which ways those reach it.
func (r *taskRun) hideArguments(s *scope, given []module.Arg, read *callMarks) []module.Arg {
	m, args := r.task.Module, slices.Clone(given)
	label := func(name string) (text string) {
		for _, arg := range given {
			if option, _ := m.Option(arg.Name); option.Name == name {
				known, _ := arg.Value.(value.String)
				text = string(known)
			}
		}
		return text
	}
	for i, arg := range args {
		if slices.Contains(m.Expressions, arg.Name) {
			continue
		}
		option, _ := m.Option(arg.Name)
		own := r.tracking(func() {
			r.mark(read.of[arg.Pos])
			v := s.screened(arg.Value)
			if name := nameOfEntry(option.Name, label); s.hidesByName(name) {
				v = s.hideAs(name, v)
			}
			if m.Code != nil && len(m.Code.NoLog) > 0 {
				v = s.hideDeclared(m.Code.NoLog, arg.Name, v)
			}
			args[i].Value = r.hideOption(s, option.Name, v)
		})
		args[i].Secrets = own.Names()
		read.note(m, args[i], own)
	}
	return args
}

// hideDeclared hides an option, or those within it, that a module's source marks no_log and the rule of names has passed over.
func (s *scope) hideDeclared(noLog []string, name string, v value.Value) value.Value {
	if isHidden := secrecy.IsCredential(name) && s.hidesByName(name) && couldBeCredential(v); slices.Contains(noLog, name) && !isHidden {
		return s.hide(name, v)
	}
	switch v := v.(type) {
	case *value.List:
		return value.Rewrite(v, func(item value.Value) value.Value { return s.hideDeclared(noLog, "", item) })
	case *value.Choice:
		return &value.Choice{If: v.If, Then: s.hideDeclared(noLog, name, v.Then), Else: s.hideDeclared(noLog, name, v.Else), From: v.From}
	case *value.Dict:
		hidden := value.NewDict().PartialIf(v)
		for key, item := range v.All() {
			text, _ := key.(value.String)
			hidden.Set(key, s.hideDeclared(noLog, string(text), item))
		}
		return hidden
	}
	return v
}

func (r *taskRun) hideOption(s *scope, option string, v value.Value) value.Value {
	switch headers, isDict := v.(*value.Dict); {
	case r.hides == secrecy.NoDiff && r.task.Module.IsContent(option):
	case r.hides != secrecy.NoLog || r.task.Module.ShowsUnderNoLog(option):
		return v
	case isDict && r.task.Module.ShowsKeys(option):
		return value.MapItems(headers, func(item value.Value) value.Value { return s.hide(r.hides, item) })
	}
	return s.hide(r.hides, v)
}

// hidingContext is a scope as the module of such a task sees it: the files that it reads are its content.
type hidingContext struct {
	moduleContext
	name string
}

func (r *taskRun) context(s *scope) module.Context {
	if r.hides == "" {
		return moduleContext{s}
	}
	return hidingContext{moduleContext{s}, r.hides}
}

func (c hidingContext) Content(file project.Path, decrypt bool) (value.Value, error) {
	content, err := c.moduleContext.Content(file, decrypt)
	return c.hide(c.name, content), err
}

func (c hidingContext) Render(template project.Path, options module.TemplateOptions) (value.Value, error) {
	content, err := c.moduleContext.Render(template, options)
	if err != nil {
		c.mark(marks.Of(c.name))
	}
	return c.hide(c.name, content), c.concealed(c.name, err)
}

// hideRest withholds what a no_log task holds beside its module's arguments: its
// conditions, its environment, and what it prints, sets or fails with.
func (r *taskRun) hideRest() {
	s := r.scopeIn(&r.frame)
	ir.Walk(r.step.Steps, func(step ir.Step) bool {
		inputs, _ := ir.Operands(step)
		switch step := step.(type) {
		case *ir.Call:
			inputs = slices.DeleteFunc(inputs, func(input *ir.Expr) bool { return input == &step.User })
		case *ir.Fail:
		case ir.Action:
			if !r.traits().Computes {
				inputs = nil
			}
		}
		for _, input := range inputs {
			*input = s.hideExpr(secrecy.NoLog, *input)
		}
		return true
	})
}

// writesSecret reports whether the text of a task may hold a secret that secrecy.Find does not see.
func (r *taskRun) writesSecret(s *scope, nodes []*yaml.Node) bool {
	return r.hides != "" || slices.ContainsFunc(slices.Collect(maps.Keys(r.task.Vars)), s.isNamed) || slices.ContainsFunc(nodes, func(node *yaml.Node) bool {
		return secrecy.InCode(node.Raw) != "" || !isTemplate(node) && len(node.Raw) <= maxLabel && s.isNamed(node.Raw)
	})
}

// plainOperands returns those of the steps that a call has with the arguments that were hidden,
// so that its placeholder follows the files that it reads.
func (r *taskRun) plainOperands(s *scope, request module.Request, given []module.Arg) []value.Value {
	defer r.checkpoint()()
	request.Context, request.Args = moduleContext{s}, given
	lowered, _ := module.Lower(request) // What it got to is enough.
	return operandsOf(lowered.Steps)
}
