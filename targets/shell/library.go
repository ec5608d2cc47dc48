package shell

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/regex"
)

//go:embed runtime
var runtimeFiles embed.FS

// definition is a function or variable of the runtime.
type definition struct {
	// name is a function's name, or a dollar sign and a variable's.
	name            string
	comment, source string
	// variants has one for each text that the #if lines leave.
	variants memo.Values[string, *variant]
}

// variant is a definition with its #if lines resolved.
type variant struct {
	readable string
	// compact is made on demand, since only a boot script needs it.
	compact func() string
	// mentions lists all that may be the name of a definition.
	mentions []string
}

// library returns the runtime's definitions, in the order of their files.
var library = sync.OnceValue(func() []*definition {
	var all []*definition
	for _, name := range orPanic(fs.Glob(runtimeFiles, "runtime/*")) {
		source := string(orPanic(runtimeFiles.ReadFile(name)))
		switch path.Ext(name) {
		case ".sh":
			all = append(all, definitions(source)...)
		case ".awk", ".py":
			all = append(all, fileDefinition(path.Base(name), source))
		}
	}
	for _, name := range orPanic(fs.Glob(regex.Awk, "awk/*")) {
		all = append(all, fileDefinition("regex_"+path.Base(name), string(orPanic(regex.Awk.ReadFile(name)))))
	}
	return all
})

func fileDefinition(file, source string) *definition {
	variable := strings.ReplaceAll(file, ".", "_")
	return &definition{name: "$" + variable, source: variable + "=" + string(quote("\n"+source))}
}

// orPanic is for the embedded runtime, in which an error is a fault of this package.
func orPanic[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func parse(name, source string) *syntax.File {
	return orPanic(syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(source), name))
}

// definitions splits a file at the lines that start with "NAME(" or "NAME=".
// To parse it would take a small build much of its time, mostly for functions
// that it lacks. A test sees that the parser splits each file in the same way.
func definitions(source string) []*definition {
	var all []*definition
	start, commentStart, offset := 0, 0, 0
	for line := range strings.Lines(source) {
		if name, starts := definedBy(line); starts {
			all, start = append(all, &definition{name: name, comment: source[commentStart:offset]}), offset
		}
		offset += len(line)
		if line[0] == '#' {
			continue
		}
		commentStart = offset
		if line != "\n" {
			all[len(all)-1].source = strings.TrimSuffix(source[start:offset], "\n")
		}
	}
	return all
}

// definedBy returns the name of the definition that a line starts, if any.
func definedBy(line string) (string, bool) {
	switch end := strings.IndexFunc(line, func(r rune) bool { return !isIdentifier(r) }); {
	case end > 0 && line[end] == '(':
		return line[:end], true
	case end > 0 && line[end] == '=':
		return "$" + line[:end], true
	}
	return "", false
}

// resolve returns the definition as it is in a script with these features.
func (d *definition) resolve(features map[string]bool) *variant {
	source := selectLines(d.source, features)
	return d.variants.Get(source, func() *variant { return d.variantOf(source) })
}

func (d *definition) variantOf(source string) *variant {
	tree := parse(d.name, source)
	v := &variant{readable: d.comment + source + "\n", compact: sync.OnceValue(func() string { return compact(d.name, source, tree) })}
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CallExpr:
			for i, arg := range n.Args {
				if i > 0 && n.Args[0].Lit() == "local" {
					break
				}
				v.mentions = append(v.mentions, arg.Lit())
			}
		case *syntax.ParamExp:
			v.mentions = append(v.mentions, "$"+n.Param.Value)
		}
		return true
	})
	return v
}

func compact(name, source string, tree *syntax.File) string {
	if strings.HasSuffix(name, "_awk") {
		return compactAwk(source)
	}
	var out strings.Builder
	if err := syntax.NewPrinter(syntax.Minify(true)).Print(&out, tree); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n") + "\n"
}

// compactAwk drops indentation, and the lines that are blank or a comment.
func compactAwk(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source + "\n") {
		if line = strings.TrimLeft(line, " \t"); line[0] != '\n' && line[0] != '#' {
			out.WriteString(line)
		}
	}
	return out.String()
}

// selectLines applies and removes the #if and #end marks.
func selectLines(source string, features map[string]bool) string {
	if !strings.Contains(source, "#if ") {
		return source
	}
	holds := func(feature string) bool {
		name, negated := strings.CutPrefix(feature, "!")
		return features[name] != negated
	}
	kept := make([]string, 0, strings.Count(source, "\n")+1)
	var open []bool
	for line := range strings.SplitSeq(source, "\n") {
		code, condition, marked := strings.Cut(line, "#if ")
		wanted := !marked || slices.ContainsFunc(strings.Fields(condition), holds)
		switch {
		case marked && strings.TrimSpace(code) == "":
			open = append(open, wanted)
		case strings.TrimSpace(line) == "#end":
			open = open[:len(open)-1]
		case !wanted || slices.Contains(open, false):
		case marked:
			kept = append(kept, strings.TrimRight(code, " \t"))
		default:
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
