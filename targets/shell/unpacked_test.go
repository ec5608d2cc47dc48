package shell

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestAnArchiveInPlaceIsReadAgainOnlyAfterAWrite(t *testing.T) {
	n, tar := newNode(t, testkit.Shell{Name: "dash", Argv: []string{testkit.Need(t, "dash")}}), testkit.Need(t, "tar")
	pack := func(content string) {
		n.write("from/d/member", content)
		testkit.Succeed(n.t, exec.Command(tar, "-czf", n.path("a.tar.gz"), "-C", n.path("from"), "d").Run())
	}
	pack("one")
	n.write("into/other", "")
	n.standIn("tar", `[ "$1" = --version ] || echo read >>log; exec `+tar+` "$@"`)
	step := task(&ir.Unpack{Archive: n.text("a.tar.gz"), Into: n.text("into")})
	settles := func(content string) {
		t.Helper()
		n.apply(step).want("ok=1 changed=1 failed=0")
		n.apply(step).want("ok=1 changed=0 failed=0")
		n.write("log", "")
		n.apply(step).want("ok=1 changed=0 failed=0")
		n.wantLog("")
		if got := n.read("into/d/member"); got != content {
			t.Errorf("the member has %q, want %q", got, content)
		}
	}
	settles("one")

	before := orPanic(os.Stat(n.path("into/d/member"))).ModTime()
	n.write("into/d/member", "two")
	testkit.Succeed(n.t, os.Chtimes(n.path("into/d/member"), before, before))
	settles("one")
	pack("new")
	settles("new")
}
