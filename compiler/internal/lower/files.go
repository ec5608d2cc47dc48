package lower

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/platform"
)

// playbookDirs lists the folders whose group_vars and host_vars count.
func (l *lowerer) playbookDirs() []project.Path { return []project.Path{l.play.Dir} }

// searchRoots lists the folders that a task's relative paths start from.
func (s *scope) searchRoots() []project.Path {
	var roots []project.Path
	for role := s.role; role != nil; role = role.parent {
		roots = append(roots, role.Dir)
	}
	if len(s.files) > 0 {
		roots = append(roots, s.files[len(s.files)-1].Dir())
	}
	return slices.Compact(append(roots, s.play.Dir))
}

// SearchPath lists the folders in which Ansible looks for a file of a kind,
// such as "templates".
func (s *scope) SearchPath(folder string) []project.Path {
	var dirs []project.Path
	for _, root := range s.searchRoots() {
		if s.role != nil && root.Dir() == s.role.Dir.Join("tasks") {
			dirs = append(dirs, root.Dir())
		}
		dirs = append(dirs, root.Join(folder), root)
	}
	return dirs
}

// Find implements module.Context.
func (s *scope) Find(folder, name string) (project.Path, error) {
	return s.findIn(s.SearchPath(folder), name)
}

func (s *scope) findIn(dirs []project.Path, name string) (project.Path, error) {
	if home, set := s.LookupEnv("HOME"); set && strings.HasPrefix(name+"/", "~/") {
		name = home + name[1:]
	} else if strings.HasPrefix(name, "~") && s.Root.IsConfined() {
		name = "/" + name
	} else if strings.HasPrefix(name, "~") {
		return project.Path{}, value.Refuse("rolec does not know the home folder in %q", name).WithHint("put the file in the project, or give its whole path")
	}
	for _, dir := range dirs {
		if found := dir.Join(name); name != "" && (found.IsFile() || found.IsDir() || s.isPromised(found)) {
			return found, nil
		}
	}
	if path.IsAbs(name) {
		return project.Path{}, value.Raise("%s does not exist where rolec runs", name).
			WithHint("%s", playbook.NearestFile(dirs[0].Join(name), "for a file that is on the node, use remote_src or slurp"))
	}
	return project.Path{}, value.Raise("%q was not found", name).WithHint("%s", playbook.NearestFile(dirs[0].Join(name), "put it at "+dirs[0].Join(name).String()))
}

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
	inner.describeTemplate(template, options.Destination)
	syntax := templar.Options{
		TrimBlocks: options.TrimBlocks, LstripBlocks: options.LstripBlocks, Newline: options.Newline,
		VariableStart: options.VariableStart, VariableEnd: options.VariableEnd,
		BlockStart: options.BlockStart, BlockEnd: options.BlockEnd,
		CommentStart: options.CommentStart, CommentEnd: options.CommentEnd,
	}
	render := func(s *scope) (value.Value, error) {
		rendered, err := s.engine.File(source, syntax, templateScope{s, template})
		return s.orStandIn(source.Text, rendered, err)
	}
	if source.Secret {
		return render(inner)
	}
	return inner.shared(subject{file: source, options: syntax}, render)
}

// templateScope is a scope inside a template file.
type templateScope struct {
	*scope
	file project.Path
}

func (s *scope) describeTemplate(file project.Path, destination value.Value) {
	if destination == nil {
		destination = value.None{}
	}
	s.locals["template_path"], s.locals["template_fullpath"] = value.String(file.Abs()), value.String(file.Abs())
	s.locals["template_destpath"] = destination
	if s.resolve("ansible_managed") == nil {
		s.locals["ansible_managed"] = value.String("Ansible managed")
	}
}

func (t templateScope) Variable(name string) (value.Value, bool) {
	switch name {
	case "template_host", "template_uid", "template_mtime", "template_run_date":
		return value.Invalid{Err: value.Refuse("%s would make every build differ", name).WithHint("remove it, or use ansible_managed")}, true
	}
	return t.scope.Variable(name)
}

func (t templateScope) Template(name string, _ *diag.Source) (*diag.Source, error) {
	if !t.admits(question{name: name, from: t.file}) {
		return nil, errSpoilt
	}
	return t.include(name)
}

func (t templateScope) include(name string) (*diag.Source, error) {
	return t.readIn(append(t.SearchPath("templates"), t.file.Dir().Join("templates"), t.file.Dir()), name)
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

// Lookup implements templar.Scope.
func (s *scope) Lookup(call templar.LookupCall) (value.Value, error) {
	if s.trial.spoil(); s.trial != nil {
		return nil, errSpoilt
	}
	return lookup.Run(call, lookupContext{s, "files"})
}

// lookupContext is a scope as a lookup sees it.
type lookupContext struct {
	*scope
	// folder is where the task's module looks for its files.
	folder string
}

func (c lookupContext) Folder() string                    { return c.folder }
func (c lookupContext) Getenv(name string) (string, bool) { return c.LookupEnv(name) }

func (c lookupContext) Confined() bool { return c.Root.IsConfined() }

// moduleContext is a scope as a module sees it.
type moduleContext struct{ *scope }

func (c moduleContext) Platform() *platform.Platform     { return c.machine.Platform }
func (c moduleContext) Machine() facts.Machine           { return c.machine }
func (c moduleContext) Variable(name string) value.Value { return c.get(name) }

func (c moduleContext) ReadVars(file project.Path) (yaml.Vars, error) {
	vars, problems := c.Library.YAML.Vars(file)
	c.noteSealed(vars)
	var failures []error
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			failures = append(failures, problem)
		} else {
			c.note(diag.List{problem})
		}
	}
	return vars, errors.Join(failures...)
}
