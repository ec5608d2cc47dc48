package lookup

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

func firstFound(r request) (value.Value, error) {
	search := fileSearch{request: r, settings: r.options, sides: new(int), results: map[project.Path]value.Value{}}
	terms := r.terms
	if len(terms) == 0 {
		terms = []value.Value{r.options}
	}
	search.add(terms)
	return search.from(0)
}

// fileSearch gathers the names that first_found tries.
type fileSearch struct {
	request
	// settings are those of the latest term that is a mapping.
	settings *value.Dict
	// candidates holds strings, known or not, and an Invalid for a name that
	// cannot be told, which matters only if no earlier one exists.
	candidates []value.Value
	// sides counts the outcomes of run-time conditions that were tried.
	sides *int
	// results has one value for each file, so that sides which find the same are no choice.
	results map[project.Path]value.Value
}

const maxSides = 256

// from returns the first of the candidates from an index on that exists.
func (s *fileSearch) from(first int) (value.Value, error) {
	for i, candidate := range s.candidates[first:] {
		switch name := candidate.(type) {
		case value.Invalid:
			// An unknown fact is undefined or an interface, and no file is named after a whole mapping.
			if !name.Err.Unlistable {
				return nil, name.Err
			}
		case value.Unknown:
			if ir.IsSecret(name.Expr) {
				return nil, value.NotKnown(name, "the name of a file")
			} else if slices.ContainsFunc(ir.Pieces(name.Expr), value.IsUnlistedText) {
				continue // As above.
			}
			for _, part := range ir.Pieces(name.Expr) {
				if branch, ok := part.(*ir.Cond); ok {
					return s.onEachSide(branch.If, name.From, first+i)
				}
			}
			return s.chooseOnNode(name, first+i+1)
		case value.String:
			if found, err := s.found(string(name)); !value.IsRaised(err) {
				return found, err
			}
		}
	}
	if skip, err := (request{options: s.settings}).flag("skip", false); skip || err != nil {
		return value.NewList(), err
	}
	known := slices.DeleteFunc(slices.Clone(s.candidates), func(name value.Value) bool { return !value.IsKey(name) })
	tried, _ := value.Repr(value.NewList(known...))
	return nil, value.Raise("first_found found none of %s", tried).WithHint(`add one of them, or "skip: true"`)
}

// onEachSide goes on with the search for both outcomes of a condition in a name.
func (s *fileSearch) onEachSide(cond ir.Expr, from value.Source, next int) (value.Value, error) {
	outcome := &value.Choice{If: cond, Then: value.Bool(true), Else: value.Bool(false), From: from}
	return value.Across([]value.Value{outcome}, func(holds []value.Value) (value.Value, error) {
		*s.sides++
		if *s.sides > maxSides {
			return nil, value.NotKnown(outcome, "a name with this many alternatives")
		}
		side := *s
		side.candidates = lists.Map(s.candidates, func(name value.Value) value.Value { return value.Assume(name, cond, holds[0] == value.Bool(true)) })
		return side.from(next)
	})
}

func (s *fileSearch) found(name string) (value.Value, error) {
	file, err := s.Find(s.Folder(), name)
	if err != nil {
		return nil, err
	}
	if s.results[file] == nil {
		s.results[file] = value.NewList(value.String(file.Abs()))
	}
	return s.results[file], nil
}

// chooseOnNode deals with a name such as "Debian-{{ version }}.yml". The files
// that it could stand for are all here, so the node has only to say which it is.
func (s *fileSearch) chooseOnNode(name value.Unknown, next int) (value.Value, error) {
	folder, pattern := shapeOf(name.Expr, anyText)
	if pattern == nil {
		return nil, value.NotKnown(name, "the folder of a name that first_found tries")
	}
	_, likely := shapeOf(name.Expr, s.Likely)
	result, err := s.from(next)
	isDefined := ir.Expr(ir.Truth(true)) // A name that is not is passed over.
	if ir.CanFail(name.Expr) {
		isDefined = ir.OpDefined.Of(name.Expr)
	}
	var unlikely []string
	for _, file := range s.matches(folder, pattern) {
		if !likely.MatchString(file.Base()) || !s.CanTake(file) {
			unlikely = append(unlikely, folder+file.Base())
			continue
		}
		if err != nil && !value.IsRaised(err) {
			return nil, err
		} else if err != nil {
			result = value.Invalid{Err: value.At(diag.Pos{}, err)}
		}
		var found value.Value
		found, err = s.found(folder + file.Base())
		if err != nil {
			return nil, err
		}
		result = value.Choose(ir.And(isDefined, ir.OpEqual.Of(name.Expr, ir.Text(folder+file.Base()))), found, result, name.From)
	}
	if err != nil || unlikely == nil {
		return result, err
	}
	isUnlikely, err := value.Contains(value.Strings(unlikely), name)
	if err != nil {
		return nil, err
	}
	leftOut := value.Raise("first_found has come to a file that was not compiled, since it does not fit this task or this platform: one of %s", strings.Join(unlikely, ", "))
	return value.Choose(ir.And(isDefined, isUnlikely), value.Invalid{Err: value.At(s.pos, leftOut)}, result, name.From), nil
}

// matches lists the first file of each name that fits a pattern.
func (s *fileSearch) matches(folder string, pattern *regexp.Regexp) (files []project.Path) {
	tried := map[string]bool{}
	for _, dir := range s.SearchPath(s.Folder()) {
		children, _ := dir.Join(folder).List() // A folder that is not there has no matches.
		for _, child := range children {
			if pattern.MatchString(child.Base()) && !tried[child.Base()] {
				tried[child.Base()], files = true, append(files, child)
			}
		}
	}
	return files
}

func anyText(ir.Expr) string { return ".*" }

// shapeOf returns the known folder of a path and a pattern for the name in it,
// or no pattern if the folder is not known. A run-time part stands for no slash.
func shapeOf(name ir.Expr, patternOf func(runTime ir.Expr) string) (folder string, pattern *regexp.Regexp) {
	parts, source := ir.Pieces(name), ""
	for i, part := range parts {
		text, known := ir.Known(part)
		if i == 0 {
			folder, text = path.Split(text)
		}
		if strings.Contains(text, "/") || len(parts) == 1 {
			return "", nil
		}
		source += regexp.QuoteMeta(text)
		if !known {
			source += patternOf(part)
		}
	}
	pattern, _ = regexp.Compile("(?s)^" + source + "$") // Only text that is not UTF-8 fails.
	return folder, pattern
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
	if unknown, ok := folder.(value.Unknown); ok {
		return value.Invalid{Err: value.NotKnown(unknown, "a folder that first_found looks in")}
	} else if !isText {
		return folder
	}
	switch name := file.(type) {
	case value.String:
		if !path.IsAbs(string(name)) {
			return value.String(path.Join(string(dir), string(name)))
		}
	case value.Unknown:
		if own, _ := shapeOf(name.Expr, anyText); dir != "" && !path.IsAbs(own) {
			return value.Unknown{Expr: ir.Concat(ir.Text(path.Clean(string(dir))+"/"), name.Expr), From: name.From}
		}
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
		text, err := value.Text(v)
		if err != nil {
			return []value.Value{value.Invalid{Err: value.At(diag.Pos{}, err)}}
		}
		known, ok := ir.Known(text)
		if !ok {
			return []value.Value{value.Unknown{Expr: text, From: value.SourceOf(v)}}
		}
		return value.Strings(strings.FieldsFunc(known, func(r rune) bool { return strings.ContainsRune(separators, r) })).Items()
	}
	return names
}
