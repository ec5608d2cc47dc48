package module_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/internal/testkit"
)

// otherMeanings are the names of modules that are also keywords, options or plain words.
var otherMeanings = []string{"file", "user", "group", "pause", "package", "gather_facts"}

// What sets a module apart belongs in its Traits.
func TestNoOtherPhaseNamesAModule(t *testing.T) {
	for _, folder := range []string{"..", "../../../internal/base"} {
		files, err := filepath.Glob(folder + "/*/*.go")
		testkit.Succeed(t, err)
		for _, name := range files {
			// The rest have filters, facts and types of their own, with names such as replace and hostname.
			phases := []string{"playbook", "lower", "fleet", "connection", "declare", "settings", "pass", "secrecy"}
			if slices.Contains(phases, filepath.Base(filepath.Dir(name))) && !strings.HasSuffix(name, "_test.go") {
				checkNamesNoModule(t, name)
			}
		}
	}
}

func checkNamesNoModule(t *testing.T, name string) {
	places := token.NewFileSet()
	file, err := parser.ParseFile(places, name, nil, 0)
	testkit.Succeed(t, err)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			text, _ := strconv.Unquote(node.Value)
			if _, isModule := module.Find(text); isModule && !slices.Contains(otherMeanings, text) {
				t.Errorf("%s: this names the module %s", places.Position(node.Pos()), text)
			}
		case *ast.BinaryExpr:
			if (node.Op == token.EQL || node.Op == token.NEQ) && strings.HasSuffix(types.ExprString(node.X), "Module.Name") {
				t.Errorf("%s: this goes by a module's name", places.Position(node.Pos()))
			}
		}
		return true
	})
}

func TestContentAndPublicOptionsExist(t *testing.T) {
	for _, m := range module.All() {
		for _, name := range slices.Concat(m.Content, m.Public) {
			if option, ok := m.Option(name); !ok || option.Name != name {
				t.Errorf("%s has no option whose own name is %s", m.Name, name)
			}
		}
		if len(m.Content) > 0 && m.Prints != module.PrintsNoContent {
			t.Errorf("%s has Content, and so needs PrintsNoContent", m.Name)
		}
	}
}
