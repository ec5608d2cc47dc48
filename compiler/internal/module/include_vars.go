package module

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/regex"
)

func init() {
	register(&Module{
		Name:     "include_vars",
		Options:  options("file dir name depth files_matching ignore_files extensions ignore_unknown_extensions"),
		Refused:  map[string]string{"hash_behaviour": "include the file under a name, and merge it with the combine filter"},
		FreeForm: "file",
		Computes: true,
		Withheld: []string{"ansible_facts"},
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
	included, paths := yaml.Vars{}, value.NewList()
	for _, file := range files {
		vars, err := c.ReadVars(file)
		c.Report(option, err)
		maps.Copy(included, vars)
		paths.Append(value.String(file.Abs()))
	}
	if name := c.String("name", ""); name != "" {
		c.Report("name", value.CheckName(name))
		included = yaml.Vars{name: cmp.Or(included.AsSecret(name, c.Pos), mappingOf(c, included))}
	}
	c.Return("ansible_included_var_files", paths)
	c.Assign(Assignment{Included: included})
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

// mappingOf puts variables back into the order in which they were written.
func mappingOf(c *Call, vars yaml.Vars) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.Mapping, Pos: c.Pos}
	for name, node := range vars {
		mapping.Pairs = append(mapping.Pairs, yaml.Pair{Key: yaml.FromValue(value.String(name), node.Pos), Value: node})
	}
	slices.SortFunc(mapping.Pairs, func(a, b yaml.Pair) int {
		x, y := a.Key.Pos, b.Key.Pos
		return cmp.Or(cmp.Compare(x.File(), y.File()), x.Line-y.Line, x.Column-y.Column, cmp.Compare(a.Name(), b.Name()))
	})
	return mapping
}
