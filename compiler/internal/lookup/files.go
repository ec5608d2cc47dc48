package lookup

import (
	"errors"
	"path"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
)

func readFile(r request, name string) (value.Value, error) {
	file, err := r.Find("files", name)
	if err != nil {
		return nil, err
	}
	source, err := file.Read()
	left, leftErr := r.flag("lstrip", false)
	right, rightErr := r.flag("rstrip", true)
	if err := errors.Join(err, leftErr, rightErr); err != nil {
		return nil, err
	}
	text := source.Text
	if left {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if right {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return value.String(text), nil
}

var templateOptions = []string{
	"template_vars", "trim_blocks", "variable_start_string", "variable_end_string", "comment_start_string", "comment_end_string",
	"convert_data", "jinja2_native", // Ansible no longer heeds these two.
}

func renderTemplate(r request, name string) (value.Value, error) {
	file, err := r.Find("templates", name)
	problems := []error{err}
	text := func(option string) string {
		if r.option(option) == nil {
			return ""
		}
		given, err := value.KnownText(r.option(option), option)
		problems = append(problems, err)
		return given
	}
	options := module.TemplateOptions{
		VariableStart: text("variable_start_string"), VariableEnd: text("variable_end_string"),
		CommentStart: text("comment_start_string"), CommentEnd: text("comment_end_string"),
	}
	options.TrimBlocks, err = r.flag("trim_blocks", true)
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
	return r.RenderWith(file, options, vars)
}

// globFiles gives the matches of each pattern in the first folder that has
// any. They are sorted, where Ansible's order is the file system's.
func globFiles(r request) (value.Value, error) {
	patterns, err := knownTexts(r.terms)
	if err != nil {
		return nil, err
	}
	found := value.NewList()
	for _, pattern := range patterns {
		dir, glob := path.Split(pattern)
		before := found.Len()
		for _, root := range r.SearchPath("files") {
			children, _ := root.Join(dir).List() // A folder that is not there has no matches.
			for _, child := range children {
				matches, err := path.Match(strings.NewReplacer(`\`, `\\`, "[!", "[^").Replace(glob), child.Base())
				if err != nil {
					return nil, value.Refuse("%q is not a pattern of file names", glob).WithHint("close each [ with ]")
				}
				if matches && child.IsFile() && (!strings.HasPrefix(child.Base(), ".") || strings.HasPrefix(glob, ".")) {
					found.Append(value.String(child.Abs()))
				}
			}
			if found.Len() > before || dir != "" && root.Join(dir).IsDir() {
				break
			}
		}
	}
	return found, nil
}

func firstFound(r request) (value.Value, error) {
	search := fileSearch{settings: r.options}
	terms := r.terms
	if len(terms) == 0 {
		terms = []value.Value{r.options}
	}
	search.add(terms)
	for _, name := range search.candidates {
		if err := value.Fault(name); err != nil {
			return nil, err
		}
		if file, err := r.Find(r.Folder(), string(name.(value.String))); err == nil {
			return value.NewList(value.String(file.Abs())), nil
		} else if !value.IsRaised(err) {
			return nil, err
		}
	}
	if skip, err := (request{options: search.settings}).flag("skip", false); skip || err != nil {
		return value.NewList(), err
	}
	tried, _ := value.Repr(value.NewList(search.candidates...))
	return nil, value.Raise("first_found found none of %s", tried).WithHint(`add one of them, or "skip: true"`)
}

// fileSearch gathers the names that first_found tries.
type fileSearch struct {
	// settings are those of the latest term that is a mapping.
	settings *value.Dict
	// candidates holds Strings, and an Invalid for a name that cannot be told,
	// which matters only if no earlier one exists.
	candidates []value.Value
}

func (s *fileSearch) add(terms []value.Value) {
	for _, term := range terms {
		files := term
		switch term := term.(type) {
		case *value.List:
			s.add(term.Items())
			continue
		case *value.Dict:
			s.settings = term
			files, _ = term.Get(value.String("files"))
		}
		dirs, _ := s.settings.Get(value.String("paths"))
		folders := splitNames(dirs, ",:;")
		if len(folders) == 0 {
			folders = []value.Value{value.String("")}
		}
		for _, folder := range folders {
			for _, file := range splitNames(files, ",;") {
				s.candidates = append(s.candidates, joinNames(folder, file))
			}
		}
	}
}

func joinNames(folder, file value.Value) value.Value {
	dir, isText := folder.(value.String)
	if !isText {
		return folder
	}
	if name, isText := file.(value.String); isText && !path.IsAbs(string(name)) {
		return value.String(path.Join(string(dir), string(name)))
	}
	return file
}

// splitNames reads a name, a list of them, or text with separators. It leaves
// out those that are undefined.
func splitNames(v value.Value, separators string) []value.Value {
	var names []value.Value
	switch v := v.(type) {
	case nil, value.Undefined, value.None, value.Omit:
	case *value.List:
		for _, item := range v.Items() {
			names = append(names, splitNames(item, separators)...)
		}
	default:
		text, err := value.KnownText(v, "a name that first_found tries")
		if err != nil {
			return []value.Value{value.Invalid{Err: value.At(diag.Pos{}, err)}}
		}
		return value.Strings(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })).Items()
	}
	return names
}
