package shell

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/syntax"
)

const (
	shellBuiltins = ". : [ break cd command continue echo eval exec exit export false kill local printf read return set shift test trap true umask unset wait"
	// nodePrograms are those that the runtime runs directly. A name that is
	// neither here nor defined is a misspelt or deleted function.
	nodePrograms = `apt-cache apt-mark awk base64 cat chmod chown cmp cp cut date diff dirname dpkg dpkg-query find flock getent grep gzip head
		hostname id ip journalctl ln locale ls lsb_release lsblk md5sum mkdir mkfifo mktemp mountpoint mv nproc python3 readlink rm rmdir rpm sed
		selabel_lookup selinuxenabled service sha1sum sha256sum sleep sort ssh-keygen stat sync systemctl systemd-detect-virt tail tar timeout touch tr uname
		unzip wc wget xargs`
	// scriptFunctions are those that each script defines for itself.
	scriptFunctions = "plays certificate_files saved_facts releases each_trust inquiry_answer verdict finished take_secrets dependents_of todays_name errand_steps errand_result"
)

func defined(name string) bool {
	return slices.ContainsFunc(library(), func(d *definition) bool { return d.name == name })
}

func TestTheRuntimeIsSplitAsTheParserWould(t *testing.T) {
	for _, file := range orPanic(fs.Glob(runtimeFiles, "runtime/*.sh")) {
		source := string(orPanic(runtimeFiles.ReadFile(file)))
		var got, want []string
		for _, d := range definitions(source) {
			got = append(got, d.source)
		}
		for _, statement := range parse(file, source).Stmts {
			want = append(want, source[statement.Pos().Offset():statement.End().Offset()])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: only a definition may start a line with NAME( or NAME=, and no comment may follow its end:\n%s", file, diff)
		}
	}
}

// The linker includes what it finds, so only this test sees what is missing.
func TestTheRuntimeDefinesAllThatItCalls(t *testing.T) {
	others := strings.Fields(shellBuiltins + " " + nodePrograms + " " + scriptFunctions)
	takeFunctions := []string{"edit", "spread", "in_batches", "printed_list"}
	for _, d := range library() {
		syntax.Walk(parse(d.name, d.source), func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CallExpr:
				for i, arg := range node.Args {
					name := arg.Lit()
					isCalled := i == 0 && name != "" || functionName.MatchString(name) && slices.Contains(takeFunctions, node.Args[0].Lit())
					if isCalled && !defined(name) && !slices.Contains(others, name) {
						t.Errorf("%s calls %s, which is neither defined nor in nodePrograms", d.name, name)
					}
				}
			case *syntax.ParamExp:
				if name := "$" + node.Param.Value; strings.HasSuffix(name, "_awk") && !defined(name) && name != "$library_awk" { // The emitter writes that one.
					t.Errorf("%s reads %s, which is not defined", d.name, name)
				}
			}
			return true
		})
	}
}

var functionName = regexp.MustCompile(`^[a-z]+(_[a-z0-9]+)+$`)

// The linker refuses a missing function too, but only once a program uses that emitter.
func TestTheRuntimeDefinesAllThatEmittersCall(t *testing.T) {
	callers := strings.Fields("call callWith compute invoke include ofPath following")
	found := 0
	for _, file := range orPanic(filepath.Glob("*.go")) {
		ast.Inspect(orPanic(parser.ParseFile(token.NewFileSet(), file, nil, 0)), func(node ast.Node) bool {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) == 0 {
				return true
			}
			caller, _ := call.Fun.(*ast.Ident)
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				caller = method.Sel
			}
			if name, ok := call.Args[0].(*ast.BasicLit); ok && caller != nil && slices.Contains(callers, caller.Name) {
				if found++; !defined(orPanic(strconv.Unquote(name.Value))) {
					t.Errorf("%s calls %s, which is not defined", file, name.Value)
				}
			}
			return true
		})
	}
	if found == 0 {
		t.Error("found no calls")
	}
	if _, err := link(map[string]bool{"absent": true}, map[string]bool{}, false); err == nil {
		t.Error("the linker accepts a call of a function that does not exist")
	}
}
