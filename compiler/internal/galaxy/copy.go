package galaxy

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/roles"
)

// held is a copy of a role or collection.
type held struct {
	name string
	// files are its files. dir is their folder on this machine, unless git has them.
	files project.Path
	dir   string
	// isRecorded says that ansible-galaxy put it there, and noted its version.
	isRecorded bool
	version    string
	// needs maps the collections that a collection depends on to their versions.
	needs     map[string]string
	isOutside bool
}

// pathOf leads to a copy from a folder that is searched.
func pathOf(kind Kind, name string) string {
	if kind == Role {
		return name
	}
	return "ansible_collections/" + strings.Replace(name, ".", "/", 1)
}

func recordOf(kind Kind, files project.Path) project.Path {
	if kind == Role {
		return files.Join("meta/.galaxy_install_info")
	}
	return files.Join("MANIFEST.json")
}

func hold(kind Kind, name string, files project.Path, dir string) *held {
	h := &held{name: name, files: files, dir: dir}
	source, err := recordOf(kind, files).Read()
	if err != nil {
		return h
	}
	if kind == Role {
		record, problems := yaml.Parse(source)
		h.isRecorded, h.version = !problems.HasErrors(), textOf(record.Get("version"))
		return h
	}
	var manifest struct {
		Info struct {
			Version      string
			Dependencies map[string]string
		} `json:"collection_info"`
	}
	h.isRecorded = json.Unmarshal([]byte(source.Text), &manifest) == nil
	h.version, h.needs = manifest.Info.Version, manifest.Info.Dependencies
	return h
}

// holdOutside returns what ansible-galaxy has installed in a folder of this machine, and nil for anything else.
func holdOutside(kind Kind, name, folder string) *held {
	dir := filepath.Join(folder, pathOf(kind, name))
	files, err := project.OpenConfined(dir, dir, roles.FS)
	if err != nil {
		return nil
	}
	h := hold(kind, name, files, dir)
	if h.isOutside = true; !h.isRecorded {
		return nil
	}
	return h
}

// collectionsIn names those in a folder of this machine that came from no Galaxy server, which leaves a note beside each.
func collectionsIn(folder string) (names []string) {
	root, err := project.Open(folder, roles.FS)
	if err != nil {
		return nil
	}
	for _, manifest := range root.Glob("ansible_collections/*/*/MANIFEST.json") {
		name := manifest.Dir().Dir().Base() + "." + manifest.Dir().Base()
		if collectionName.MatchString(name) && len(root.Glob("ansible_collections/"+name+"-*.info")) == 0 {
			names = append(names, name)
		}
	}
	return names
}

// dependencies lists what ansible-galaxy installs along with a copy.
func (h *held) dependencies(of *requirement) ([]*requirement, diag.List) {
	r := &reader{home: of.home, parent: of}
	for _, name := range slices.Sorted(maps.Keys(h.needs)) {
		if collectionName.MatchString(name) {
			r.add(wanted{kind: Collection, name: name, version: h.needs[name], origin: origin{listed: name}}, of.pos)
		} else {
			r.collection(yaml.FromText(name+","+strings.Trim(h.needs[name], "*"), of.pos))
		}
	}
	for _, name := range []string{"meta/main.yml", "meta/main.yaml", "meta/requirements.yml", "meta/requirements.yaml"} {
		if file := h.files.Join(name); of.kind == Role && file.IsFile() {
			list := r.load(file)
			if strings.HasPrefix(name, "meta/main") {
				list = list.Get("dependencies")
			} else if list != nil && list.Kind == yaml.Mapping {
				list = list.Get("roles")
			}
			for _, entry := range r.items(list) {
				r.role(entry)
			}
		}
	}
	// A copy's files have no name in the project yet, so all is told at the entry that led to them.
	for _, found := range r.found {
		found.pos = of.pos
	}
	for i, problem := range r.problems {
		r.problems[i] = diag.Errorf(of.pos, "in the dependencies of %s: %s", of.title(), problem.Message).WithHint("require another version")
	}
	return r.found, r.problems
}
