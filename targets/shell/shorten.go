package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	identifier = regexp.MustCompile(`\w+`)
	// quotedText matches what quote writes around and between the user's text.
	quotedText = regexp.MustCompile(`'[^']*'|\\'`)
)

// shorten returns a boot script's runtime with short names for the functions and
// variables that are its own affair. program is the rest of the script.
func shorten(runtime, program string) string {
	short := shortNames(runtime, program)
	return identifier.ReplaceAllStringFunc(runtime, func(name string) string {
		if replacement, ok := short[name]; ok {
			return replacement
		}
		return name
	})
}

// shortNames maps each private name of the runtime to one that the script lacks.
// The variables that nothing reads, such as options that no task passes, share one.
//
// A name is private if the runtime defines it, the program's code lacks it, and
// the parser takes every occurrence of it for a function or a variable. So one
// that is also in a message, an argument, a trap, an eval or awk stays as it is.
func shortNames(runtime, program string) map[string]string {
	found := findNames(parse("runtime", runtime))
	taken, public := map[string]bool{}, map[string]bool{}
	for _, name := range identifier.FindAllString(quotedText.ReplaceAllString(program, " "), -1) {
		taken[name], public[name] = true, true
	}
	var names, fragments []string
	for _, span := range identifier.FindAllStringIndex(runtime, -1) {
		name := runtime[span[0]:span[1]]
		if !taken[name] {
			taken[name], names = true, append(names, name)
		}
		if found.at[uint(span[0])] != name {
			public[name] = true
			if name != "_" && strings.Trim(name, "_") != name {
				fragments = append(fragments, name)
			}
		}
	}

	count := 0
	fresh := func() string {
		for taken[shortName(count)] {
			count++
		}
		taken[shortName(count)] = true
		return shortName(count)
	}
	short, unread := map[string]string{}, fresh()
	for _, name := range names {
		switch {
		case public[name] || mayBeExported(name) || mayBeBuilt(name, fragments):
		case found.functions[name] || found.assigned[name] && found.read[name]:
			short[name] = fresh()
		case found.assigned[name]:
			short[name] = unread
		}
	}
	return short
}

// shortName counts a to z, a0 to z0, a1 and so on, none of which is a keyword.
func shortName(n int) string {
	const letters = 26
	name := string(rune('a' + n%letters))
	if n >= letters {
		name += strconv.Itoa(n/letters - 1)
	}
	return name
}

// mayBeExported is true of the names that unsetLowerCase leaves to the environment.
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
