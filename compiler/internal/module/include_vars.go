package module

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/regex"
)

func init() {
	register(&Module{
		Name:     "include_vars",
		Options:  options("file dir name depth files_matching ignore_files extensions ignore_unknown_extensions hash_behaviour"),
		FreeForm: "file",
		Traits:   Traits{Computes: true, Sets: SetsFromFiles, Folder: "vars"},
		Lower:    lowerIncludeVars,
	})
}

func lowerIncludeVars(c *Call) {
	c.Exclusive("file", "dir")
	option := "file"
	if c.Has("dir") {
		option = "dir"
	}
	if !c.Require(option) || c.Known(option) == nil {
		return
	}
	found, err := c.Find("vars", strings.TrimSpace(c.String(option, "")))
	if err != nil {
		c.Report(option, err)
		return
	}
	files := []project.Path{found}
	if option == "dir" {
		files = varsFilesUnder(c, found, c.Int("depth", 0))
	}
	included, paths, merges := yaml.Vars{}, value.NewList(), c.OneOf("hash_behaviour", "replace", "replace", "merge") == "merge"
	var names []string
	for _, file := range files {
		vars, err := c.ReadVars(file)
		c.Report(option, err)
		names = append(names, slices.DeleteFunc(inWrittenOrder(vars), func(name string) bool { return included[name] != nil })...)
		maps.Copy(included, vars)
		paths.Append(value.String(file.Abs()))
	}
	if name := c.String("name", ""); name != "" {
		c.Report("name", value.CheckName(name))
		included, names = yaml.Vars{name: cmp.Or(included.AsSecret(name, c.Pos), mappingOf(c, names, included))}, []string{name}
	}
	c.Return("ansible_included_var_files", paths)
	if merges {
		for _, name := range names {
			old, err := c.Definition(name)
			c.Report("hash_behaviour", err)
			included[name] = merged(old, included[name])
		}
		c.Unsupported("ansible_facts")
	} else if slices.ContainsFunc(names, yaml.IsSealed) {
		c.Unsupported("ansible_facts")
	} else {
		c.Return("ansible_facts", c.asWritten(mappingOf(c, names, included)))
	}
	c.Assign(Assignment{Included: included})
}

// merged lays one definition over another, if both are written as mappings. Templates stay templates.
func merged(old, over *yaml.Node) *yaml.Node {
	if old == nil || over.Kind != yaml.Mapping {
		return over
	} else if value.IsSecret(old.Value) { // It is withheld, and so then is the whole.
		return old
	}
	return yaml.Merge(old, over)
}

// asWritten returns included variables for the result. Ansible renders a template
// there whenever it is read, which only a variable can do here.
func (c *Call) asWritten(node *yaml.Node) value.Value {
	return value.Defer(func() value.Value {
		switch text, _ := node.Text(); {
		case node.Secret != "" || node.Encrypted || !node.Unsafe && templar.IsTemplate(text):
			return value.Invalid{Err: value.Refuse("rolec does not provide a template or a secret in the result of include_vars").
				WithNote(node.Pos, "this is one").WithHint("read the variable itself, or include the file under a name")}
		case node.Kind == yaml.Sequence:
			return value.NewList(lists.Map(node.Items, c.asWritten)...)
		case node.Kind == yaml.Mapping:
			dict := value.NewDict()
			for _, pair := range node.Pairs {
				dict.Set(pair.Key.Value, c.asWritten(pair.Value))
			}
			return dict
		}
		return node.Value
	})
}

// varsFilesUnder lists a folder's own files and then those of its folders. A
// depth of 0 is no limit.
func varsFilesUnder(c *Call, dir project.Path, depth int) []project.Path {
	children, err := dir.List()
	c.Report("dir", err)
	var files, deeper []project.Path
	for _, child := range children {
		if !child.IsDir() && isVarsFile(c, child) {
			files = append(files, child)
		} else if child.IsDir() && depth != 1 && strings.Count(child.Abs(), "/") < yaml.MaxDepth {
			deeper = append(deeper, varsFilesUnder(c, child, depth-1)...)
		}
	}
	return append(files, deeper...)
}

func isVarsFile(c *Call, file project.Path) bool {
	matches := func(option, source string) bool {
		pattern, err := regex.Compile(source, 0)
		if err != nil {
			c.Report(option, err)
			return false
		}
		match, err := pattern.Search(file.Base())
		c.Report(option, err)
		return match != nil
	}
	ignores := func(source string) bool { return matches("ignore_files", source+"$") }
	if !matches("files_matching", c.String("files_matching", "")) || slices.ContainsFunc(c.Strings("ignore_files"), ignores) {
		return false
	}
	extensions := []string{"json", "yaml", "yml"}
	if c.Has("extensions") {
		extensions = c.Strings("extensions")
	}
	known := slices.Contains(extensions, strings.TrimPrefix(path.Ext(file.Base()), "."))
	if !known && !c.Bool("ignore_unknown_extensions", false) {
		c.Report("dir", value.Raise("%s does not end in one of: %s", file, strings.Join(extensions, ", ")).
			WithHint(`move the file, or add "ignore_unknown_extensions: true"`))
	}
	return known
}

// inWrittenOrder returns the names of one file's variables.
func inWrittenOrder(vars yaml.Vars) []string {
	return slices.SortedFunc(maps.Keys(vars), func(a, b string) int {
		x, y := vars[a].Pos, vars[b].Pos
		return cmp.Or(x.Line-y.Line, x.Column-y.Column, cmp.Compare(a, b))
	})
}

func mappingOf(c *Call, names []string, vars yaml.Vars) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.Mapping, Pos: c.Pos}
	for _, name := range names {
		mapping.Pairs = append(mapping.Pairs, yaml.Pair{Key: yaml.FromValue(value.String(name), vars[name].Pos), Value: vars[name]})
	}
	return mapping
}
