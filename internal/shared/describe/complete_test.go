package describe

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// inspect visits the syntax of a package's source, less its tests.
func inspect(t *testing.T, folder string, visit func(ast.Node)) {
	t.Helper()
	names, _ := filepath.Glob(folder + "/*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func typeName(e ast.Expr) string {
	if pointer, ok := e.(*ast.StarExpr); ok {
		e = pointer.X
	}
	if name, ok := e.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

// TestCoversTheIR fails when package ir gains an action, an expression or an
// action's constant that there are no words for.
func TestCoversTheIR(t *testing.T) {
	mentioned := map[string]bool{}
	inspect(t, ".", func(node ast.Node) {
		if selector, ok := node.(*ast.SelectorExpr); ok && typeName(selector.X) == "ir" {
			mentioned[selector.Sel.Name] = true
		}
	})
	var needed []string
	inspect(t, "../../../compiler/ir", func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv != nil && (node.Name.Name == "Footprint" || node.Name.Name == "parts") {
				needed = append(needed, typeName(node.Recv.List[0].Type))
			}
		case *ast.GenDecl:
			needed = append(needed, enumValues(node)...)
		}
	})
	if !slices.Contains(needed, "File") || !slices.Contains(needed, "UnitStarted") || !slices.Contains(needed, "Cond") {
		t.Fatalf("the IR was not understood: %v", needed)
	}
	for _, name := range needed {
		if !mentioned[name] {
			t.Errorf("give ir.%s words in words.go or expr.go", name)
		}
	}
}

// enumValues returns the constants of an enumeration after its zero value,
// unless they are shown in another way, or belong to no step.
func enumValues(declaration *ast.GenDecl) []string {
	if declaration.Tok != token.CONST {
		return nil
	}
	enum := typeName(declaration.Specs[0].(*ast.ValueSpec).Type)
	if slices.Contains([]string{"", "Op", "Type", "Property", "CheckMode", "SecretKind", "TokenFormat", "Restarts", "IdentityPart", "ModuleStyle"}, enum) {
		return nil
	}
	var names []string
	for _, spec := range declaration.Specs[1:] {
		names = append(names, spec.(*ast.ValueSpec).Names[0].Name)
	}
	return names
}
