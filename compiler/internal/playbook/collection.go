package playbook

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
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

// Collection finds the first copy of a collection, which hides all of any other.
func (l *Library) Collection(name string) (dir project.Path, found bool, problems diag.List) {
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
	if core, _ := l.Ansible(); core != nil && l.Config.ScansSites {
		for _, site := range core.Sites {
			if dir = site.Join(collectionsFolder + "/" + dotsToSlashes(name)); dir.IsDir() {
				return dir, true, problems
			}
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
		dir, found, problems := p.Collection(candidate[0])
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
