package shell

import (
	"crypto/sha1"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// listed runs steps, and returns the items of lists that they set.
func (n *testNode) listed(steps []ir.Step, lists ...*ir.Var) (all [][]string) {
	n.t.Helper()
	for _, list := range lists {
		steps = append(steps, &ir.File{Path: n.text(list.Name), Content: ir.OpJoin.Of(list, ir.Text("|"))})
	}
	n.apply(task(steps...)).want("ok=1 changed=1 failed=0")
	for _, list := range lists {
		all = append(all, strings.Split(n.read(list.Name), "|"))
	}
	return all
}

func listVar(name string) *ir.Var { return &ir.Var{Name: name, Of: ir.List} }

func TestFindSiftsMoreFilesThanOneBatchHolds(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		// The last two are not UTF-8, and the very last holds what stands between files.
		contents := []string{"a\nkey = 1\n", "", "key", "none of it", "\x00\rkey = 2", "key = 3\xff"}
		var want []string
		for i := range 450 {
			name := fmt.Sprintf("in/%03d \n", i)
			n.write(name, contents[i%len(contents)])
			if i%len(contents) == 0 || i%len(contents) == 4 {
				want = append(want, n.path(name))
			}
		}
		n.write("in/449 \n", "key = 4\xff\xfe\xffkey = 5")
		paths := listVar("paths")
		got := n.listed([]ir.Step{&ir.Find{
			In: ir.Items{n.text("in")}, Type: "file", Size: &ir.Bound{Limit: 4}, Age: &ir.Bound{Limit: 3600, AtMost: true}, AgeOf: "mtime",
			Content: &ir.Pattern{Source: ir.Text("^key")}, Paths: paths,
		}}, paths)
		if diff := cmp.Diff(want, got[0]); diff != "" {
			t.Error(diff)
		}
	})
}

func TestProbesOfAListAnswerForEachPath(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		// Only the first batch has no missing path, and no name that a digest's line must escape.
		var paths ir.Items
		want := make([][]string, 4)
		for i := range 206 {
			name, content, when := strconv.Itoa(i), strings.Repeat("x", i), time.Unix(int64(i)<<23, int64(i)*4000037)
			if i == 204 {
				name = "back\\slash\nand newline"
			}
			paths = append(paths, n.text(name))
			answers := []string{strconv.Itoa(i), "420", fmt.Sprintf("%x", sha1.Sum([]byte(content))), fmt.Sprint(float64(when.Unix()) + float64(float64(when.Nanosecond())*1e-9))}
			if i == 202 {
				answers = []string{"0", "0", "", "0"}
			} else {
				n.write(name, content)
				testkit.Succeed(t, os.Chmod(n.path(name), 0o644))
				testkit.Succeed(t, os.Chtimes(n.path(name), when, when))
			}
			for column, answer := range answers {
				want[column] = append(want[column], answer)
			}
		}
		var steps []ir.Step
		var columns []*ir.Var
		for i, property := range []ir.Property{ir.PathSize, ir.PathPermissions, ir.PathDigest, ir.PathModified} {
			columns = append(columns, listVar(fmt.Sprint("column", i)))
			steps = append(steps, &ir.Probe{Property: property, Of: paths, Algorithm: "sha1", Into: columns[i]})
		}
		got := n.listed(steps, columns...)
		for i, text := range got[3] {
			got[3][i] = fmt.Sprint(orPanic(strconv.ParseFloat(text, 64)))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestALongTaskPrintsAllInOrder(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		var calls []ir.Step
		var notes, ignored, errors string
		for i := range 1200 {
			text := fmt.Sprint("text ", i)
			call := &ir.Call{Ignored: i%3 == 1, Steps: []ir.Step{&ir.Fail{Message: ir.Text(text)}}}
			switch i % 3 {
			case 0:
				call.Steps, notes = []ir.Step{&ir.Print{Message: ir.Text(text)}}, notes+"        "+text+"\n"
			case 1:
				ignored += "tasks.yml:7: " + text + "\n"
			default:
				errors += "tasks.yml:7: " + text + "\n"
			}
			calls = append(calls, call)
		}
		long := taskOf(calls...)
		long.IgnoreErrors = true
		got := n.apply(long, long).want("ok=2 changed=0 failed=0")
		if diff := cmp.Diff(strings.Repeat("ignored test\n"+notes, 2)+"ok=2 changed=0 failed=0\n", got.stdout) + cmp.Diff(strings.Repeat(ignored+errors, 2), got.stderr); diff != "" {
			t.Error(diff)
		}
		long.Sensitive, long.IgnoreErrors = true, false
		if got := n.apply(long).want("ok=0 changed=0 failed=1"); strings.Contains(got.stdout+got.stderr, "text") {
			t.Errorf("no_log shows:\n%s%s", got.stdout, got.stderr)
		}
	})
}
