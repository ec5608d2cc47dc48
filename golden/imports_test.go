package golden

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/testkit"
)

const modulePath = "github.com/rolec/rolec/"

// A layer is a set of packages that may import each other, and those of the layers that it names.
type layer struct {
	name string
	// folders are with all below them, except what another layer names more closely.
	folders []string
	imports []*layer
}

// The front end and the targets stand side by side, and meet only in the IR.
var (
	base     = &layer{"base", []string{"internal/base"}, nil}
	contract = &layer{"the IR", []string{"compiler/ir", "compiler/diag"}, []*layer{base}}
	shared   = &layer{"shared", []string{"internal/shared"}, []*layer{base, contract}}
	frontEnd = &layer{"the front end", []string{"compiler", "roles"}, []*layer{base, contract, shared}}
	targets  = &layer{"the targets", []string{"targets"}, []*layer{base, contract, shared}}
	app      = &layer{"the commands", []string{"cmd", "internal/app", "examples"}, []*layer{base, contract, shared, frontEnd, targets}}
	tooling  = &layer{
		"test tools", []string{"internal/testkit", "compiler/internal/project/projecttest", "e2e", "bench"},
		[]*layer{base, contract, shared, frontEnd, targets, app},
	}
	layers = []*layer{base, contract, shared, frontEnd, targets, app, tooling}
)

// Tests are free to import anything. All other files count, whatever their build tags.
func TestImportsRunOneWay(t *testing.T) {
	judged := 0
	for _, file := range sourceFiles(t) {
		from := layerOf(path.Dir(file))
		if from == nil {
			t.Errorf("%s is in no layer", file)
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(moduleRoot, file), nil, parser.ImportsOnly)
		testkit.Succeed(t, err)
		for _, spec := range parsed.Imports {
			folder, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePath)
			to := layerOf(folder)
			if !isOurs || to == nil || to == from {
				continue
			}
			judged++
			if !slices.Contains(from.imports, to) {
				t.Errorf("%s imports %s, but %s may not import %s", file, folder, from.name, to.name)
			}
		}
	}
	if judged == 0 {
		t.Error("found no import between two layers")
	}
}

func layerOf(folder string) (found *layer) {
	closest := ""
	for _, l := range layers {
		for _, top := range l.folders {
			if filetree.Holds(top, folder) && len(top) > len(closest) {
				found, closest = l, top
			}
		}
	}
	return found
}

// sourceFiles returns the Go files that are no tests, from the module's root.
func sourceFiles(t *testing.T) (files []string) {
	testkit.Succeed(t, fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isIgnoredByGo(name):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			files = append(files, name)
		}
		return nil
	}))
	return files
}

func isIgnoredByGo(dir string) bool {
	name := path.Base(dir)
	return name == "testdata" || dir != "." && strings.IndexAny(name, "._") == 0
}
