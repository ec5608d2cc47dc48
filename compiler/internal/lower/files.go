package lower

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// searchRoots lists the folders that a task's relative paths start from.
func (s *scope) searchRoots() []project.Path {
	roots := make([]project.Path, 0, 4)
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
	roots := s.searchRoots()
	dirs := make([]project.Path, 0, 3*len(roots))
	for _, root := range roots {
		if s.role != nil && root.Dir() == s.role.Dir.Join("tasks") {
			dirs = append(dirs, root.Dir())
		}
		dirs = append(dirs, root.Join(folder), root)
	}
	return dirs
}

// Need implements lookup.Context.
func (s *scope) Need(folder, name string) (project.Path, error) {
	file, err := s.Find(folder, name)
	if !value.IsRaised(err) || name == "" {
		return file, err
	}
	return s.lacking(s.SearchPath(folder), name, err)
}

// lacking is for a file that must be there, and was not found. It may be one that is yet to be made, or that a review does not have.
func (s *scope) lacking(dirs []project.Path, name string, err error) (project.Path, error) {
	files := lists.Map(dirs, func(dir project.Path) project.Path { return dir.Join(s.atHome(name)) })
	for _, file := range files {
		s.noteUse(file, controller.Needed)
	}
	if file, ok := s.likeliestToBeMade(files); ok {
		return file, nil
	} else if i := slices.IndexFunc(files, project.Path.IsPrivate); i >= 0 && s.Redact {
		return files[i], nil
	} else if local := s.inventory.Host("localhost"); slices.ContainsFunc(s.fleet.Plays, func(play *fleet.Play) bool { return play.LeavesOut(local) }) {
		missing := value.At(diag.Pos{}, err)
		err = missing.WithHint("%s; if the play for localhost makes it, add localhost to the limit (-l)", missing.Hint)
	} else if len(s.log.Works) > 0 || s.Plan.HasWork() {
		missing := value.At(diag.Pos{}, err)
		err = missing.WithHint(`%s; if a command on localhost makes it, give that command "creates"`, missing.Hint)
	}
	return project.Path{}, err
}

// atHome replaces a leading ~, if the home folder is known.
func (s *scope) atHome(name string) string {
	if home, set := s.LookupEnv("HOME"); set && strings.HasPrefix(name+"/", "~/") {
		return home + name[1:]
	}
	return name
}

// Find implements lookup.Context.
func (s *scope) Find(folder, name string) (project.Path, error) {
	return s.findIn(s.SearchPath(folder), name)
}

const notFound = "Could not find or access '%s' on the Ansible Controller."

func (s *scope) findIn(dirs []project.Path, name string) (project.Path, error) {
	name = s.atHome(name)
	if strings.HasPrefix(name, "~") && s.Root.IsConfined() {
		name = "/" + name
	} else if strings.HasPrefix(name, "~") {
		return project.Path{}, value.Refuse("rolec does not know the home folder in %q", name).WithHint("put the file in the project, or give its whole path")
	}
	first, _, _ := strings.Cut(name, "/")
	for _, dir := range dirs {
		// Each host has its own name in secrets/, which every role's folders would be asked for.
		if first == secrets.Folder && dir.IsBuiltin() && !dir.Join(first).IsDir() && !strings.Contains(name, "..") {
			continue
		} else if found := dir.Join(name); name != "" && (found.IsFile() || found.IsDir() || s.isPromised(found) || s.isToBeMade(found)) {
			s.noteUse(found, controller.Needed)
			return found, s.checkFilled(found)
		} else if name != "" {
			s.noteUse(found, controller.Tried)
		}
	}
	if path.IsAbs(name) {
		return project.Path{}, value.Raise("%s does not exist where rolec runs", name).Worded(notFound, name).
			WithHint("%s", playbook.NearestFile(dirs[0].Join(name), "for a file that is on the node, use remote_src or slurp"))
	}
	return project.Path{}, value.Raise("%q was not found", name).Worded(notFound, name).
		WithHint("%s", playbook.NearestFile(dirs[0].Join(name), "put it at "+dirs[0].Join(name).String()))
}

// Lookup implements templar.Scope.
func (s *scope) Lookup(call templar.LookupCall) (value.Value, error) {
	return s.runLookup(call, "files")
}

// lookupContext is a scope as a lookup sees it.
type lookupContext struct {
	*scope
	// folder is where the task's module looks for its files.
	folder string
}

func (c lookupContext) Folder() string                    { return c.folder }
func (c lookupContext) Getenv(name string) (string, bool) { return c.LookupEnv(name) }

// moduleContext is a scope as a module sees it.
type moduleContext struct{ *scope }

func (c moduleContext) Platform() *platform.Platform     { return c.machine.Platform }
func (c moduleContext) Variable(name string) value.Value { return c.get(name) }

// Interpreter implements module.Context.
func (c moduleContext) Interpreter(language string) value.Value {
	name := "ansible_" + language + "_interpreter"
	var unnamed value.Value = value.None{}
	if language == "python" {
		unnamed = value.String(c.Config.Python.Text)
	}
	if written, _ := vars.Written(c.scope, name); written != nil {
		return c.get(name)
	}
	// The name is not looked up as a whole, since it would pass for an interface's.
	setAt := func(level vars.Level, earlier func() value.Value) value.Value {
		return vars.Latest(c.scope, name, c.Bindings(vars.Slot{Level: level, Name: name}), earlier)
	}
	return setAt(vars.SetFacts, func() value.Value { return setAt(vars.Included, func() value.Value { return unnamed }) })
}

// Machine reads ansible_python_interpreter apart, since it may well not matter.
func (c moduleContext) Machine() facts.Machine {
	const name = "ansible_python_interpreter"
	machine := c.withSavedFacts(c.machine)
	machine.Interpreter = value.String(c.Config.Python.Text)
	if written, _ := vars.Written(c.scope, name); written == nil && !vars.IsSetByTask(c.scope, name) {
		return machine
	}
	defer c.checkpoint()()
	if c.apart(func() { machine.Interpreter = c.get(name) }).Any() {
		machine.Interpreter = value.Invalid{Err: value.Refuse("the facts of Python depend on %s, and that on a secret", name).WithHint("write its value out")}
	}
	return machine
}

// Definition leaves out set_fact, since what that has set hides an included variable for good.
func (c moduleContext) Definition(name string) (*yaml.Node, error) {
	found, level := vars.Written(c.scope, name)
	if included := c.store.Bindings(vars.Slot{Level: vars.Included, Name: name}); len(included) > 0 && level < vars.Included {
		last := included[len(included)-1]
		if c.Decided(last.When) != ir.Truth(true) {
			return nil, value.Refuse("only the node knows which definition of %q there is to merge with", name).
				WithNote(last.From.Pos, "this one is made under a condition that the node decides").WithHint("merge the values with the combine filter")
		}
		c.mark(last.Marks)
		return last.Node, nil
	} else if found == nil {
		return nil, nil
	}
	return found.Nodes[name], nil
}

func (c moduleContext) Find(folder, name string) (project.Path, error) { return c.Need(folder, name) }

func (c moduleContext) ReadVars(file project.Path) (yaml.Vars, error) {
	if err := c.checkPrepared(file); err != nil {
		return nil, err
	}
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
