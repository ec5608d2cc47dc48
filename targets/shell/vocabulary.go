package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/internal/base/memo"
)

// vocabulary is what shorten must know of a linked runtime.
type vocabulary struct {
	// has holds every identifier, wherever it stands.
	has map[string]bool
	// private lists the names that may be replaced, in order of appearance.
	private []privateName
}

// A privateName is one that the runtime defines, and of which the parser takes
// every occurrence for a function or a variable. So one that is also in a
// message, an argument, a trap, an eval or awk is not private.
type privateName struct {
	name string
	// unread is for a variable that is only set, such as an option that no task passes.
	unread bool
}

var vocabularies = memo.New(vocabularyOf, func(runtime string, _ vocabulary) int { return 3 * len(runtime) })

func vocabularyOf(runtime string) vocabulary {
	found := findNames(parse("runtime", runtime))
	v, public := vocabulary{has: map[string]bool{}}, map[string]bool{}
	var names, fragments []string
	for offset, name := range identifiers(runtime) {
		if !v.has[name] {
			v.has[name], names = true, append(names, name)
		}
		if found.at[uint(offset)] != name {
			public[name] = true
			if name != "_" && strings.Trim(name, "_") != name {
				fragments = append(fragments, name)
			}
		}
	}
	for _, name := range names {
		defined := found.functions[name] || found.assigned[name]
		if defined && !public[name] && !mayBeExported(name) && !mayBeBuilt(name, fragments) {
			v.private = append(v.private, privateName{name, !found.functions[name] && !found.read[name]})
		}
	}
	return v
}

// identifiers yields each run of letters, digits and underscores, after its offset.
func identifiers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isIdentifier(rune(text[end])) {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// mayBeExported is true of the names that settingsHeading leaves to the environment.
func mayBeExported(name string) bool {
	return name != strings.ToLower(name) || strings.HasSuffix(name, "_proxy")
}

// mayBeBuilt reports whether a word such as "held_$1" or "${1}_key" could spell a name.
func mayBeBuilt(name string, fragments []string) bool {
	return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(name, fragment) })
}

// foundNames is what the parser knows of a script's functions and variables.
type foundNames struct {
	// at has the name at each offset where one is defined or used.
	at map[uint]string
	// functions are those that the script defines; the others are variables.
	functions, assigned, read map[string]bool
}

func findNames(script *syntax.File) foundNames {
	found := foundNames{at: map[uint]string{}, functions: map[string]bool{}, assigned: map[string]bool{}, read: map[string]bool{}}
	for _, statement := range script.Stmts {
		if function, ok := statement.Cmd.(*syntax.FuncDecl); ok {
			found.functions[function.Name.Value] = true
			found.use(function.Name, function.Name.Value)
		}
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			found.inCall(node)
		case *syntax.WordIter:
			found.assign(node.Name, node.Name.Value)
		case *syntax.ParamExp:
			found.expand(node.Param, node.Param.Value)
		case *syntax.BinaryArithm:
			for _, operand := range []syntax.ArithmExpr{node.X, node.Y} {
				if variable, ok := operand.(*syntax.Word); ok {
					found.expand(variable, variable.Lit())
				}
			}
		}
		return true
	})
	return found
}

func (f foundNames) inCall(call *syntax.CallExpr) {
	// An assignment before a command is for that command's environment, and is not noted.
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			f.assign(assignment.Name, assignment.Name.Value)
		}
		return
	}
	switch head := call.Args[0].Lit(); {
	case f.functions[head]:
		f.use(call.Args[0], head)
	case head == "local":
		for _, arg := range call.Args[1:] {
			if start, ok := arg.Parts[0].(*syntax.Lit); ok {
				if name, _, assigns := strings.Cut(start.Value, "="); assigns || len(arg.Parts) == 1 {
					f.assign(start, name)
				}
			}
		}
	}
}

func (f foundNames) use(node syntax.Node, name string) { f.at[node.Pos().Offset()] = name }

func (f foundNames) assign(node syntax.Node, name string) {
	f.use(node, name)
	f.assigned[name] = true
}

func (f foundNames) expand(node syntax.Node, name string) {
	f.use(node, name)
	f.read[name] = true
}
