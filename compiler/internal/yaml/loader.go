package yaml

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/internal/base/memo"
)

// Vars holds variables by name. Those from a Loader are shared: copy them to change them.
type Vars map[string]*Node

// VarsIn returns the variables in a mapping, which may be null.
func VarsIn(mapping *Node) (Vars, diag.List) {
	vars := Vars{}
	if mapping.IsNull() {
		return vars, nil
	}
	if mapping.Kind != Mapping {
		return vars, diag.List{diag.Errorf(mapping.Pos, "variables must be a mapping, and this is %s", mapping.Describe()).
			WithHint(`write a line of "name: value" for each`)}
	}
	for _, pair := range mapping.Pairs {
		vars[pair.Name()] = pair.Value
	}
	return vars, nil
}

// Loader parses each file once, and returns its diagnostics to every caller.
// It is safe for concurrent use.
type Loader struct {
	// Secrets and Merges must be set before the first use.
	Secrets
	// Merges is hash_behaviour = merge.
	Merges bool
	sealed sync.Map // of the keys in Vars that stand for files

	nodes       memo.Map[project.Path, *Node, diag.List]
	vars, trees memo.Map[project.Path, Vars, diag.List]
}

// once is Get for diagnostics that callers append to.
func once[V any](files *memo.Map[project.Path, V, diag.List], key project.Path, compute func() (V, diag.List)) (V, diag.List) {
	result, problems := files.Get(key, compute)
	return result, slices.Clip(problems)
}

// NewLoader returns a Loader that has read nothing.
func NewLoader() *Loader { return &Loader{Secrets: Secrets{Keyring: &vault.Keyring{}}} }

// Load returns a file's contents, as Parse does.
func (l *Loader) Load(file project.Path) (*Node, diag.List) {
	return once(&l.nodes, file, func() (*Node, diag.List) {
		source, err := file.Read()
		if err != nil {
			var problems diag.List
			problems.Add(err)
			return nil, problems
		}
		return Parse(source)
	})
}

// Vars returns the variables in a file, which may be a secret.
func (l *Loader) Vars(file project.Path) (Vars, diag.List) {
	return once(&l.vars, file, func() (Vars, diag.List) {
		if vars, problems, isSecret := l.secretVars(file); isSecret {
			return vars, problems
		}
		node, problems := l.Load(file)
		vars, more := VarsIn(node)
		return vars, append(problems, more...)
	})
}

// Extensions are those of files that hold variables, in the order they are tried.
var Extensions = []string{"", ".yml", ".yaml", ".json"}

// VarsNamed returns the variables of a role in the first of NAME (a file or a
// folder), NAME.yml, NAME.yaml and NAME.json that dir has, or nil if it has
// none. As in Ansible, a bare "main" is tried last.
func (l *Loader) VarsNamed(dir project.Path, name string) (Vars, diag.List) {
	extensions := Extensions
	if name == "main" {
		extensions = slices.Concat(Extensions[1:], Extensions[:1])
	}
	for _, extension := range extensions {
		if found := dir.Join(name + extension); found.IsFile() || found.IsDir() {
			return l.VarsUnder(found, Extensions)
		}
	}
	return nil, nil
}

// VarsUnder returns the variables in a file, or in all the files below a
// folder that have one of the extensions. The later by name wins.
func (l *Loader) VarsUnder(at project.Path, extensions []string) (Vars, diag.List) {
	if !at.IsDir() {
		return l.Vars(at)
	}
	return once(&l.trees, at, func() (Vars, diag.List) {
		files, err := FilesUnder(at, func(entry project.Path) bool {
			extension := path.Ext(entry.Base())
			return !strings.HasSuffix(entry.Base(), "~") && (extension == "" || entry.IsFile() && slices.Contains(extensions, extension))
		})
		var problems diag.List
		problems.Add(err)
		merged := Vars{}
		for _, file := range files {
			vars, more := l.Vars(file)
			l.SetAll(merged, vars)
			problems = append(problems, more...)
		}
		return merged, problems
	})
}
