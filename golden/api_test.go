package golden

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

const (
	moduleRoot = ".."
	apiFile    = "api.txt"
	apiHeader  = "# What other modules can import. A line that goes or changes breaks them. \"make golden\" rewrites this.\n"
)

// TestAPI makes every change to an exported name show in review.
func TestAPI(t *testing.T) {
	got := apiHeader
	for _, dir := range publicFolders(t) {
		if lines := exportsOf(t, dir); len(lines) > 0 {
			got += fmt.Sprintf("\npackage %s\n%s\n", filepath.ToSlash(dir), strings.Join(lines, "\n"))
		}
	}
	if *update {
		testkit.Write(t, apiFile, got)
	}
	if diff := cmp.Diff(testkit.Read(t, apiFile), got); diff != "" {
		t.Errorf("%s differs; if that is intended, run make golden (-want +got):\n%s", apiFile, diff)
	}
}

// publicFolders returns those, from the module's root, that no rule of Go's hides from other modules.
func publicFolders(t *testing.T) (dirs []string) {
	testkit.Succeed(t, fs.WalkDir(os.DirFS(moduleRoot), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "internal" || isIgnoredByGo(dir) {
			return fs.SkipDir
		}
		dirs = append(dirs, dir)
		return nil
	}))
	return dirs
}

// exportsOf returns a sorted line for each exported name of the package in a folder, if it has one.
func exportsOf(t *testing.T, dir string) []string {
	found, err := build.ImportDir(filepath.Join(moduleRoot, dir), 0)
	if _, isEmpty := errors.AsType[*build.NoGoError](err); isEmpty || found.IsCommand() {
		return nil
	}
	testkit.Succeed(t, err)
	list := exports{t: t, files: token.NewFileSet()}
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(list.files, filepath.Join(found.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		testkit.Succeed(t, err)
		for _, declaration := range file.Decls {
			switch declaration := declaration.(type) {
			case *ast.FuncDecl:
				list.function(declaration)
			case *ast.GenDecl:
				list.group(declaration)
			}
		}
	}
	slices.Sort(list.lines)
	return list.lines
}

type exports struct {
	t     *testing.T
	files *token.FileSet
	lines []string
}

func (e *exports) add(words ...string) {
	e.lines = append(e.lines, strings.TrimSpace(strings.Join(words, " ")))
}

func (e *exports) needComment(name *ast.Ident, comments ...*ast.CommentGroup) {
	if !slices.ContainsFunc(comments, func(comment *ast.CommentGroup) bool { return comment.Text() != "" }) {
		e.t.Errorf("%s: %s is public, and has no comment", e.files.Position(name.Pos()), name)
	}
}

func (e *exports) function(f *ast.FuncDecl) {
	if !f.Name.IsExported() {
		return
	}
	signature := f.Name.Name + typeParameters(f.Type.TypeParams) + strings.TrimPrefix(types.ExprString(f.Type), "func")
	if f.Recv == nil {
		e.needComment(f.Name, f.Doc)
		e.add("func", signature)
	} else if receiver := types.ExprString(f.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(receiver, "*")) {
		e.add("func", "("+receiver+")", signature)
	}
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	asArguments := types.ExprString(&ast.FuncType{Params: list})
	return "[" + asArguments[len("func("):len(asArguments)-1] + "]"
}

func (e *exports) group(group *ast.GenDecl) {
	// A constant with no value has the type of the one before it.
	var valueType string
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				e.needComment(spec.Name, spec.Doc, group.Doc)
				e.definition(spec)
			}
		case *ast.ValueSpec:
			if spec.Type != nil {
				valueType = types.ExprString(spec.Type)
			} else if spec.Values != nil {
				valueType = ""
			}
			for _, name := range spec.Names {
				if name.IsExported() {
					e.needComment(name, spec.Doc, spec.Comment, group.Doc)
					e.add(group.Tok.String(), name.Name, valueType)
				}
			}
		}
	}
}

func (e *exports) definition(spec *ast.TypeSpec) {
	name := spec.Name.Name + typeParameters(spec.TypeParams)
	if spec.Assign.IsValid() {
		name += " ="
	}
	switch shape := spec.Type.(type) {
	case *ast.StructType:
		e.members(name+" struct", shape.Fields)
	case *ast.InterfaceType:
		e.members(name+" interface", shape.Methods)
	default:
		e.add("type", name, types.ExprString(shape))
	}
}

func (e *exports) members(owner string, members *ast.FieldList) {
	e.add("type", owner)
	for _, member := range members.List {
		if member.Names == nil {
			e.add("type", owner+",", "embedded", types.ExprString(member.Type))
		}
		for _, name := range member.Names {
			if name.IsExported() {
				e.add("type", owner+",", name.Name, types.ExprString(member.Type))
			}
		}
	}
}
