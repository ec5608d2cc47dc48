package lookup

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func readWhole(r request, name string) (value.Value, error) {
	file, err := r.Need("files", name)
	if err != nil {
		return nil, err
	}
	return r.Content(file, true)
}

func readFile(r request, name string) (value.Value, error) {
	content, err := readWhole(r, name)
	if err != nil || value.IsSecret(content) {
		return content, err
	}
	left, leftErr := r.flag("lstrip", false)
	right, rightErr := r.flag("rstrip", true)
	if err := errors.Join(leftErr, rightErr); err != nil {
		return nil, err
	}
	whole, _ := value.StringExpr(content)
	pieces := slices.Clone(ir.Pieces(whole))                        // Some may be withheld.
	if read, ok := whole.(*ir.Apply); ok && read.Op == ir.OpBytes { // It is read during the rollout.
		for op, strips := range []bool{left, right} {
			if strips {
				pieces[0] = [2]ir.Op{ir.OpTrimLeft, ir.OpTrimRight}[op].Of(pieces[0], ir.Text(" \t\n\r\v\f"))
			}
		}
	}
	if text, known := ir.Known(pieces[0]); known && left {
		pieces[0] = ir.Text(strings.TrimLeftFunc(text, unicode.IsSpace))
	}
	if text, known := ir.Known(pieces[len(pieces)-1]); known && right {
		pieces[len(pieces)-1] = ir.Text(strings.TrimRightFunc(text, unicode.IsSpace))
	}
	return value.FromExpr(ir.Concat(pieces...), value.SourceOf(content)), nil
}

// Renders reports whether the lookup of this name evaluates a template in its turn.
func Renders(name string) bool { return name == "template" }

var templateOptions = []string{
	"template_vars", "trim_blocks", "variable_start_string", "variable_end_string", "comment_start_string", "comment_end_string",
	"convert_data", "jinja2_native", // Ansible no longer heeds these two.
}

func renderTemplate(r request, name string) (value.Value, error) {
	file, err := r.Need("templates", name)
	problems := []error{err}
	text := func(option string) string {
		if r.option(option) == nil {
			return ""
		}
		given, err := value.KnownText(r.option(option), option)
		problems = append(problems, err)
		return given
	}
	syntax := templar.Options{
		VariableStart: text("variable_start_string"), VariableEnd: text("variable_end_string"),
		CommentStart: text("comment_start_string"), CommentEnd: text("comment_end_string"),
	}
	syntax.TrimBlocks, err = r.flag("trim_blocks", true)
	if err := errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	vars := map[string]value.Value{}
	if given := r.option("template_vars"); given != nil {
		dict, err := value.AsDict(given)
		if err != nil {
			return nil, err
		}
		for key, v := range dict.All() {
			name, _ := key.(value.String)
			vars[string(name)] = v
		}
	}
	return r.RenderWith(file, module.TemplateOptions{Options: syntax, Name: name}, vars)
}

// globFiles gives the matches of each pattern in the first folder that has
// any. They are sorted, where Ansible's order is the file system's.
func globFiles(r request) (value.Value, error) {
	patterns, err := knownTexts(r.terms)
	if err != nil {
		return nil, err
	}
	if globs := liveGlobs(r, patterns); globs != nil {
		return r.GlobLive(globs), nil
	}
	found := value.NewList()
	for _, pattern := range patterns {
		dir, glob := path.Split(pattern)
		before := found.Len()
		for _, root := range r.SearchPath("files") {
			if folder := root.Join(dir); folder.IsWithheld() || folder.IsOutside() {
				return r.Withhold(folder.Join(glob).String(), ""), nil
			}
			names, withheld := r.See(root.Join(dir), "files", func() string { return strings.Join(filesIn(root.Join(dir)), "/") })
			if withheld != nil {
				return withheld, nil
			}
			for name := range strings.FieldsFuncSeq(names, func(c rune) bool { return c == '/' }) {
				matches, err := path.Match(strings.NewReplacer(`\`, `\\`, "[!", "[^").Replace(glob), name)
				if err != nil {
					return nil, value.Refuse("%q is not a pattern of file names", glob).WithHint("close each [ with ]")
				}
				if matches && (!strings.HasPrefix(name, ".") || strings.HasPrefix(glob, ".")) {
					found.Append(value.String(root.Join(dir).Join(name).Abs()))
				}
			}
			if found.Len() > before || dir != "" && root.Join(dir).IsDir() {
				break
			}
		}
	}
	return found, nil
}

// Glob is a pattern for the names of a folder's files.
type Glob struct {
	Folder  project.Path
	Pattern string
}

// liveGlobs gives each pattern its folder, if the rollout fills any of those. The folder of a bare pattern depends on what matches.
func liveGlobs(r request, patterns []string) (globs []Glob) {
	isLive := false
	for _, pattern := range patterns {
		dir, glob := path.Split(pattern)
		if dir == "" {
			return nil
		}
		for _, root := range r.SearchPath("files") {
			if folder := root.Join(dir); folder.IsOutside() {
				return nil
			} else if r.IsListedLive(folder) || folder.IsDir() {
				globs, isLive = append(globs, Glob{folder, glob}), isLive || r.IsListedLive(folder)
				break
			}
		}
	}
	if !isLive {
		return nil
	}
	return globs
}

func filesIn(folder project.Path) (names []string) {
	children, _ := folder.List() // A folder that is not there has no matches.
	for _, child := range children {
		if child.IsFile() {
			names = append(names, child.Base())
		}
	}
	return names
}
