// Package saved reads and writes the files in which "rolec facts" keeps what hosts have said of themselves.
//
// Each source of the inventory has its own, beside it. To Ansible that is an inventory which
// lists no host and no group, and sets one variable that no play reads. So it cannot bring
// back a host, change an order, or override a fact, even where Ansible reads its folder.
package saved

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/platform"
)

const (
	suffix   = ".facts.yml"
	variable = "rolec_facts"
	version  = 1
	heading  = "# Saved by \"rolec facts\". Commit this file, and run that again when a host changes.\n"
	remedy   = "restore the file, or delete it and run: rolec facts"
)

// Host is what is saved of one. Platform is empty for a system that rolec has no name for.
type Host struct {
	Platform, Arch string
	Facts          facts.Values
}

// File is the saved facts of one source of the inventory. It need not exist.
type File struct {
	Path  project.Path
	Hosts map[string]*Host
	// Listed holds the hosts of the source. It is nil for lists of hosts, which share a file.
	Listed map[string]bool
}

// Beside returns the path of the file for a source.
func Beside(source project.Path) project.Path {
	return source.Dir().Join("./" + source.Base() + suffix)
}

// OfLists returns the path of the file for hosts that are named on the command line.
func OfLists(root project.Path) project.Path { return root.Join("rolec" + suffix) }

// Is reports whether a file holds saved facts, and is not a user's own with such a name.
func Is(path project.Path) bool {
	if !strings.HasSuffix(path.Base(), suffix) || !path.IsFile() {
		return false
	}
	source, err := path.Read()
	return err != nil || strings.Contains(source.Text, variable)
}

// Read returns a file, less what is in error.
func Read(path project.Path, loader *yaml.Loader) (*File, diag.List) {
	file := &File{Path: path, Hosts: map[string]*Host{}}
	if !Is(path) {
		return file, nil
	}
	root, problems := loader.Load(path)
	if problems.HasErrors() {
		return file, problems
	}
	all := root.Get("all").Get("vars").Get(variable)
	switch given := all.Get("version"); {
	case given == nil:
		problems.Add(diag.Errorf(diag.Pos{Source: &diag.Source{Name: path.String()}}, "these saved facts have no version").WithHint(remedy))
	case given.Value != value.Int(version):
		problems.Add(diag.Errorf(given.Pos, "this rolec reads only version %d of saved facts", version).WithHint("use the release that wrote them, or delete the file and run: rolec facts"))
	default:
		r := &reader{}
		for _, pair := range r.pairs(all.Get("hosts")) {
			file.Hosts[pair.Name()] = r.host(pair.Value)
		}
		problems = append(problems, r.problems...)
	}
	return file, problems
}

type reader struct{ problems diag.List }

func (r *reader) reject(node *yaml.Node, format string, args ...any) {
	r.problems.Add(diag.Errorf(node.Pos, format, args...).WithHint(remedy))
}

func (r *reader) pairs(mapping *yaml.Node) []yaml.Pair {
	if mapping.IsNull() {
		return nil
	} else if mapping.Kind != yaml.Mapping {
		r.reject(mapping, "saved facts have a mapping here, and this is %s", mapping.Describe())
	}
	return mapping.Pairs
}

func (r *reader) host(node *yaml.Node) *Host {
	host := &Host{Facts: facts.Values{}}
	for _, pair := range r.pairs(node) {
		switch pair.Name() {
		case "platform":
			host.Platform = r.choice(pair, platform.Names())
		case "arch":
			host.Arch = r.choice(pair, slices.Collect(maps.Keys(platform.Machines)))
		case "facts":
			for _, fact := range r.pairs(pair.Value) {
				r.fact(host.Facts, facts.Path{Fact: fact.Name()}, fact.Value)
			}
		default:
			r.reject(pair.Key, "a host's saved facts have no key %q", pair.Name())
		}
	}
	return host
}

func (r *reader) choice(pair yaml.Pair, among []string) string {
	text, _ := pair.Value.Text()
	if !slices.Contains(among, text) {
		r.reject(pair.Value, "this rolec knows no %s %q", pair.Name(), pair.Value.Raw)
		return ""
	}
	return text
}

func (r *reader) fact(into facts.Values, path facts.Path, node *yaml.Node) {
	number, isNumber := node.Value.(value.Int)
	text, isText := node.Text()
	switch {
	case node.Kind == yaml.Mapping && !path.IsStable():
		if facts.IsRoute(path.Fact) && path.Field == "" {
			into[facts.Path{Fact: path.Fact, Field: "address"}] = ""
		}
		for _, pair := range node.Pairs {
			r.fact(into, facts.Path{Fact: path.Fact, Field: strings.TrimPrefix(path.Field+"."+pair.Name(), ".")}, pair.Value)
		}
	case !path.IsStable():
		r.problems.Add(diag.Errorf(node.Pos, "%s is not among the facts that are saved", path).WithHint("remove it here, and declare it in the inventory"))
	case path.IsNumber() && isNumber:
		into[path] = strconv.FormatInt(int64(number), 10)
	case !path.IsNumber() && isText:
		into[path] = text
	default:
		r.reject(node, "%s cannot be %s", path, node.Describe())
	}
}

// Text returns the content of a file with these hosts.
func Text(hosts map[string]*Host) (string, error) {
	byName := value.NewDict()
	for name, host := range hosts {
		byName.With(name, host.written())
	}
	all := value.NewDict().With("version", value.Int(version)).With("hosts", byName)
	inventory := value.NewDict().With("all", value.NewDict().With("vars", value.NewDict().With(variable, all)))
	text, err := encode.YAML(inventory, encode.YAMLOptions{Layout: encode.Block, Width: -1, SortKeys: true, ExplicitStart: true})
	return heading + text, err
}

func (h *Host) written() *value.Dict {
	all := value.NewDict()
	below := func(dict *value.Dict, key string) *value.Dict {
		if inner, ok := dict.Get(value.String(key)); ok {
			return inner.(*value.Dict)
		}
		inner := value.NewDict()
		dict.With(key, inner)
		return inner
	}
	for path, text := range h.Facts {
		dict, key := all, path.Fact
		for field := range strings.FieldsFuncSeq(path.Field, func(r rune) bool { return r == '.' }) {
			dict, key = below(dict, key), field
		}
		if text != "" || path.Field != "address" { // With no address, a default route's fact is empty.
			dict.With(key, path.Typed(text))
		}
	}
	host := value.NewDict().With("facts", all)
	for key, text := range map[string]string{"platform": h.Platform, "arch": h.Arch} {
		if text != "" {
			host.With(key, value.String(text))
		}
	}
	return host
}
