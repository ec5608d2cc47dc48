package playbook

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
)

// GroupPrefix starts a key of module_defaults that names an action group.
const GroupPrefix = "group/"

// IsBroken reports whether the task's action could not be read, which is reported already.
func (t *Task) IsBroken() bool {
	_, isDirective := directives[shortName(t.ActionName)]
	return t.Kind == Unknown && (isDirective || !t.ActionPos.IsValid())
}

// Routed returns the task with the module that its name was found to stand for.
func (t *Task) Routed(found finder.Found) (*Task, diag.List) {
	if found.Module != nil && found.Module == t.Module {
		return t, found.Warnings
	}
	p, routed := &parser{}, t.Using(t.ActionName)
	if found.Module != nil {
		p.useModule(routed, found.Module)
	} else {
		routed.Refused = append(slices.Clip(routed.Refused), At(t.ActionPos, found.Problem))
	}
	return routed, append(p.problems, found.Warnings...)
}

// At returns a copy of one of the finder's problems, at pos unless it has a place.
func At(pos diag.Pos, problem *diag.Diagnostic) *diag.Diagnostic {
	placed := *problem
	if !placed.Pos.IsValid() {
		placed.Pos = pos
	}
	return &placed
}

// NoteLoaded notes a playbook's or a role's folder that Ansible reads before it runs any task.
// The modules there serve every play, even those before it.
func (l *Library) NoteLoaded(dir project.Path) {
	if dir != l.Dir && finder.HasPlugins(dir) {
		l.loaded.Store(dir, nil)
		l.notePluginHome(dir)
	}
}

// Loaded lists those that are noted so far.
func (l *Library) Loaded() []project.Path { return sortedPaths(&l.loaded) }

func sortedPaths(set *sync.Map) (dirs []project.Path) {
	for dir := range set.Range {
		dirs = append(dirs, dir.(project.Path))
	}
	slices.SortFunc(dirs, func(a, b project.Path) int { return cmp.Compare(a.Abs(), b.Abs()) })
	return dirs
}

// noteRolesOf notes the roles that a play names outright, which count even if it has no host.
func (l *Library) noteRolesOf(play *Play) {
	for _, use := range play.Roles {
		if name, _ := use.Name.Text(); name != "" && !templar.IsTemplate(name) {
			if found, _ := l.findRole(name, Search{PlaybookDir: play.Dir, Collections: play.Collections}); found.collection == "" {
				l.NoteLoaded(found.dir)
			}
		}
	}
}
