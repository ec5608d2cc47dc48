package playbook

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

const collectionsFolder = "ansible_collections"

// Collection is one copy of a collection.
type Collection struct {
	// Name has the namespace too.
	Name string
	Dir  project.Path
}

var qualified = regexp.MustCompile(`^(\w+\.\w+)\.([^/]+)$`)

// candidates lists what a name may stand for, as collection and rest: itself if
// it has a collection, or else the same in each of those that are searched.
func candidates(name string, searched []string) (all [][2]string) {
	if parts := qualified.FindStringSubmatch(name); parts != nil {
		return [][2]string{{parts[1], parts[2]}}
	} else if strings.Contains(name, "/") {
		return nil
	}
	for _, collection := range searched {
		all = append(all, [2]string{collection, name})
	}
	return all
}

func dotsToSlashes(name string) string { return strings.ReplaceAll(name, ".", "/") }

// collection finds the first copy of a collection, which hides all of any other.
func (l *Library) collection(name string) (dir project.Path, found bool, problems diag.List) {
	if name == l.Checked.Name {
		return l.Checked.Dir, true, nil
	}
	own := []project.Path{l.Dir.Join("collections")}
	if l.Checked.Name != "" && l.Checked.Dir.Dir().Dir().Base() == collectionsFolder {
		own = append(own, l.Checked.Dir.Join("../../.."))
	}
	for i, folder := range append(own, l.Config.CollectionsPath...) {
		if i == len(own) {
			problems = l.Config.On(config.UsingCollectionsPath)
		}
		dir = folder.Join(collectionsFolder + "/" + dotsToSlashes(name))
		if dir.IsDir() {
			return dir, true, problems
		}
	}
	around := l.CollectionAround(l.Dir)
	return around.Dir, around.Name == name, problems
}

// CollectionAround returns the collection that holds a folder, if one does: an
// installed one, or a checkout, which has a galaxy.yml.
func (l *Library) CollectionAround(dir project.Path) Collection {
	for ; dir != dir.Dir(); dir = dir.Dir() {
		if dir.Dir().Dir().Base() == collectionsFolder {
			return Collection{dir.Dir().Base() + "." + dir.Base(), dir}
		} else if file := dir.Join("galaxy.yml"); file.IsFile() {
			galaxy, _ := l.YAML.Load(file) // A playbook may have that name too.
			namespace, _ := galaxy.Get("namespace").Text()
			if name, _ := galaxy.Get("name").Text(); namespace != "" && name != "" {
				return Collection{namespace + "." + name, dir}
			}
		}
	}
	return Collection{}
}

// playbookIn finds a playbook by a name such as acme.site.deploy.
func (p *parser) playbookIn(name string) (project.Path, bool) {
	for _, candidate := range candidates(name, nil) {
		dir, found, problems := p.collection(candidate[0])
		for _, extension := range []string{".yml", ".yaml"} {
			if found && dir.Join("playbooks/"+dotsToSlashes(candidate[1])+extension).IsFile() {
				p.report(problems...)
				return dir.Join("playbooks/" + dotsToSlashes(candidate[1]) + extension), true
			}
		}
	}
	return project.Path{}, false
}

// collections reads the keyword. The list is not nil, since an empty one hides those around it.
func (p *parser) collections(node *yaml.Node) []string {
	names := []string{}
	for _, item := range oneOrMany(node) {
		if name, _ := item.Text(); qualified.MatchString(name+".x") && strings.Count(name, ".") == 1 {
			names = append(names, name)
		} else {
			p.report(diag.Errorf(item.Pos, "this is not the name of a collection").WithHint("write it out as namespace.name, with no template"))
		}
	}
	return names
}

// maxRedirects ends a circle of them.
const maxRedirects = 16

// Routed returns the task with the module that its name stands for, among the
// collections that are searched and after the redirects of their meta/runtime.yml.
func (l *Library) Routed(task *Task, searched []string) (*Task, diag.List) {
	if task.Module != nil && len(searched) == 0 {
		return task, nil
	}
	p := &parser{Library: l}
	name := p.destination(task.ActionName, searched)
	if found, _ := module.Find(name); name == task.ActionName || found != nil && found == task.Module {
		return task, p.problems
	}
	routed, problems := task.Using(name)
	return routed, append(p.problems, problems...)
}

// Module finds a module by its own name, or by one that a collection redirects to it.
func (l *Library) Module(name string) (*module.Module, bool) {
	return module.Find((&parser{Library: l}).destination(name, nil))
}

// destination follows a module's name to its end.
func (p *parser) destination(name string, searched []string) string {
	for range maxRedirects {
		next := p.route(name, searched)
		if next == name {
			break
		}
		name = next
	}
	return name
}

// route takes one step from a module's name. It returns the same if there is none to take.
func (p *parser) route(name string, searched []string) string {
	for _, candidate := range candidates(name, searched) {
		full, short := candidate[0]+"."+candidate[1], candidate[1]
		if _, isKnown := module.Find(full); isKnown {
			return full
		}
		dir, found, problems := p.collection(candidate[0])
		if !found {
			continue
		}
		var routing *yaml.Node
		if file := dir.Join("meta/runtime.yml"); file.IsFile() {
			routing = p.load(file).Get("plugin_routing")
		}
		for _, kind := range []string{"action", "modules"} {
			entry := routing.Get(kind).Get(short)
			if target, redirects := entry.Get("redirect").Text(); redirects && entry.Get("tombstone") == nil {
				p.report(problems...)
				return target
			} else if entry.Get("tombstone") != nil || hasPlugin(dir.Join("plugins/"+kind+"/"+dotsToSlashes(short))) {
				return full
			}
		}
	}
	return name
}

// hasPlugin reports whether a file has that name, with any extension.
func hasPlugin(bare project.Path) bool {
	return slices.ContainsFunc(namesIn(bare.Dir()), func(name string) bool { return strings.TrimSuffix(name, path.Ext(name)) == bare.Base() })
}
