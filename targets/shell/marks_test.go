package shell

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// To the linker, a misspelt name is a feature that is off. So the names in the
// marks are compared with the source of the runtime and of the emitters.
func TestEveryMarkCanHold(t *testing.T) {
	emitters := readEmitters()
	for name, user := range markedNames() {
		function, option, hasOption := strings.Cut(name, ".")
		d := definitionsByName()[function]
		switch {
		case emitters.enabled[name]:
		case d == nil:
			t.Errorf("%s: #if %s: there is no function %s, and no emitter calls enable(%q)", user, name, function, name)
		case hasOption && !takesOption(d, option):
			t.Errorf("%s: #if %s: neither the source of %s nor its comment has %s=", user, name, function, option)
		case hasOption && !emitters.options[option]:
			t.Errorf("%s: #if %s: no emitter passes %s=", user, name, option)
		}
	}
}

func TestEveryFeatureIsMarked(t *testing.T) {
	marked, enabled := markedNames(), readEmitters().enabled
	if len(enabled) == 0 {
		t.Error("found no features")
	}
	for name := range enabled {
		if marked[name] == "" {
			t.Errorf("an emitter calls enable(%q), but no #if asks for that", name)
		}
	}
}

func TestMarksAreWellFormed(t *testing.T) {
	looksMarked := regexp.MustCompile(`(^|\s)#(if|end|else)`)
	wellMarked := regexp.MustCompile(`(^|\s)#if( !?[\w.]+)+$|^\s*#end$`)
	for _, d := range library() {
		open := 0
		for line := range strings.SplitSeq(d.source, "\n") {
			switch bare := strings.TrimSpace(line); {
			case looksMarked.MatchString(line) && !wellMarked.MatchString(line):
				t.Errorf("%s: %q is no mark", d.name, bare)
			case strings.HasPrefix(bare, "#if "):
				open++
			case bare == "#end":
				open--
			}
		}
		if open != 0 {
			t.Errorf("%s: #if and #end do not pair up", d.name)
		}
	}
}

// markedNames returns each name that a mark asks for, with a definition that has such a mark.
func markedNames() map[string]string {
	names := map[string]string{}
	for _, d := range library() {
		for line := range strings.Lines(d.source) {
			_, condition, _ := strings.Cut(line, "#if ")
			for name := range strings.FieldsSeq(condition) {
				names[strings.TrimPrefix(name, "!")] = d.name
			}
		}
	}
	return names
}

func takesOption(d *definition, option string) bool {
	return regexp.MustCompile(`[\s\[|]` + regexp.QuoteMeta(option) + `=`).MatchString(d.comment + d.source)
}

// emitterWords is what the literals of this package's Go source can bring about.
type emitterWords struct {
	// enabled has the arguments of enable, and options each NAME that stands as "NAME" or "NAME=...".
	enabled, options map[string]bool
}

func readEmitters() emitterWords {
	words := emitterWords{map[string]bool{}, map[string]bool{}}
	for _, file := range orPanic(filepath.Glob("*.go")) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		ast.Inspect(orPanic(parser.ParseFile(token.NewFileSet(), file, nil, 0)), func(node ast.Node) bool {
			if text, ok := stringLiteral(node); ok {
				name, _, _ := strings.Cut(text, "=")
				words.options[name] = true
			}
			if name, ok := enabledBy(node); ok {
				words.enabled[name] = true
			}
			return true
		})
	}
	return words
}

func enabledBy(node ast.Node) (feature string, ok bool) {
	if call, isCall := node.(*ast.CallExpr); isCall {
		if method, isMethod := call.Fun.(*ast.SelectorExpr); isMethod && method.Sel.Name == "enable" {
			return stringLiteral(call.Args[0])
		}
	}
	return "", false
}

func stringLiteral(node ast.Node) (string, bool) {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	return orPanic(strconv.Unquote(literal.Value)), true
}
