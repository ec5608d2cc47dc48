package shell

import (
	"os"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// e2e/vm compares labels with Ansible's, under the real SELinux. Here, stand-ins keep
// each label in a file that is named after the inode and its birth, and what has none has plainLabel.
const plainLabel = "me_u:object_r:plain_t:s0"

// eachLabelledNode is eachNode with SELinux. The policy has a label only for what is below "web".
func eachLabelledNode(t *testing.T, test func(*testing.T, *testNode)) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.env = append(n.env, "STAT="+testkit.Need(t, "stat"), "LABELS="+t.TempDir())
		n.standIn("selinuxenabled", `[ ! -e "$HOME/off" ]`)
		n.standIn("findmnt", `echo ext4`)
		n.standIn("selabel_lookup", `case $4 in */web | */web/*) echo 'Default context: system_u:object_r:web_t:s0' ;; *) exit 1 ;; esac`)
		n.standIn("stat", `case $* in *%C*) ;; *) exec "$STAT" "$@" ;; esac
			follow=; [ "$1" != -L ] || { follow=-L; shift; }; shift 2
			for path; do cat "$LABELS/$("$STAT" $follow -c %i%w "$path")" 2>/dev/null || echo `+plainLabel+`; done`)
		n.standIn("chcon", `follow=-L
			for word; do case $word in
				-h) follow= ;;
				--type=no_such_t) echo 'Invalid argument' >&2; exit 1 ;;
				--user=*) user=${word#*=} ;; --role=*) role=${word#*=} ;; --type=*) type=${word#*=} ;; --range=*) level=${word#*=} ;;
				/*) echo "$word" >>"$HOME/relabelled"
					old=$(stat $follow -c %C "$word")
					echo "${whole:-$old}" | { IFS=: read -r u r t l; echo "${user:-$u}:${role:-$r}:${type:-$t}:${level:-$l}"; } >"$LABELS/$("$STAT" $follow -c %i%w "$word")" ;;
				*) whole=$word ;;
			esac; done`)
		test(t, n)
	})
}

// wantLabel checks paths, of which none is followed.
func (n *testNode) wantLabel(want string, names ...string) {
	n.t.Helper()
	for _, name := range names {
		n.apply(task(&ir.Run{Argv: ir.Texts("sh", "-c", `stat -c %C "$0" >label`, n.path(name))}))
		if got := strings.TrimSpace(n.read("label")); got != want {
			n.t.Errorf("%s has the label %q, want %q", name, got, want)
		}
	}
}

func ofType(kind ir.Text) ir.Attributes { return ir.Attributes{Label: ir.Label{Type: kind}} }

func TestANewPathHasItsLabelBeforeItsName(t *testing.T) {
	eachLabelledNode(t, func(t *testing.T, n *testNode) {
		steps := []ir.Step{
			task(&ir.File{Path: n.text("file"), Content: ir.Text("a"), Attributes: ofType("etc_t")}),
			task(&ir.Directory{Path: n.text("parent/folder"), Attributes: ofType("etc_t")}),
			task(&ir.Touch{Path: n.text("empty"), Create: true, Attributes: ofType("etc_t")}),
			task(&ir.Link{Path: n.text("link"), Target: ir.Text("bin"), Attributes: ofType("etc_t")}),
			task(&ir.File{Path: n.text("parent/web/file"), Content: ir.Text("a"), Parents: &ir.Attributes{}}),
		}
		n.boot(steps...).want("ok=5 changed=5 failed=0")
		n.apply(steps...).want("ok=5 changed=0 failed=0")
		for path := range strings.Lines(n.read("relabelled")) {
			if !strings.Contains(path, "/.rolec-") {
				t.Errorf("labelled under its own name: %s", path)
			}
		}
		n.wantLabel("me_u:object_r:etc_t:s0", "file", "parent", "parent/folder", "empty", "link")
		n.wantLabel("system_u:object_r:web_t:s0", "parent/web/file")
		n.wantLabel(plainLabel, "bin", "parent/web")
	})
}

func TestOnlyTheNamedPartsOfALabelChange(t *testing.T) {
	eachLabelledNode(t, func(t *testing.T, n *testNode) {
		n.write("web/file", "")
		n.write("other", "")
		label := ir.Attributes{Label: ir.Label{Type: ir.Text("_default"), Level: ir.Text("s0:c1,c3")}}
		p := program(task(&ir.Touch{Path: n.text("web/file"), Attributes: label}), task(&ir.Touch{Path: n.text("other"), Attributes: label}))
		n.run(p, "--check", "--diff").want("ok=2 changed=2 failed=0").says(plainLabel + " -> me_u:object_r:web_t:s0:c1,c3")
		n.wantLabel(plainLabel, "web/file")
		n.run(p).want("ok=2 changed=2 failed=0")
		n.run(p).want("ok=2 changed=0 failed=0")
		n.wantLabel("me_u:object_r:web_t:s0:c1,c3", "web/file")
		n.wantLabel("me_u:object_r:plain_t:s0:c1,c3", "other")
	})
}

func TestRecurseLabelsLinksAndTheirTargets(t *testing.T) {
	eachLabelledNode(t, func(t *testing.T, n *testNode) {
		n.write("tree/sub/file", "")
		n.write("outside", "")
		testkit.Succeed(t, os.Symlink("../outside", n.path("tree/link")))
		step := task(&ir.Directory{Path: n.text("tree"), Recurse: true, Attributes: ofType("etc_t")})
		n.apply(step).want("ok=1 changed=1 failed=0")
		n.apply(step).want("ok=1 changed=0 failed=0")
		n.wantLabel("me_u:object_r:etc_t:s0", "tree", "tree/sub/file", "tree/link", "outside")
	})
}

func TestACopyWithinTheNodeIsLabelledAsUnderAnsible(t *testing.T) {
	eachLabelledNode(t, func(t *testing.T, n *testNode) {
		n.write("source/top", "new")
		n.write("source/sub/file", "new")
		testkit.Succeed(t, os.Symlink("file", n.path("source/sub/link")))
		n.write("web/copied", "old")
		n.write("web/written", "old")
		n.apply(
			task(&ir.Directory{Path: n.text("source"), Recurse: true, Attributes: ofType("source_t")}),
			task(&ir.File{Path: n.text("web/copied"), From: n.text("source/top")}),
			task(&ir.File{Path: n.text("web/written"), Content: ir.Text("new")}),
			task(&ir.File{Path: n.text("web"), From: ir.Text(n.path("source") + "/")}),
		).want("ok=4 changed=4 failed=0")
		n.wantLabel("system_u:object_r:web_t:s0", "web/copied")
		n.wantLabel("me_u:object_r:source_t:s0", "web/sub", "web/sub/file", "web/sub/link")
		n.wantLabel(plainLabel, "web/written", "web/top")
	})
}

func TestABadLabelWritesNothingUnlessSELinuxIsOff(t *testing.T) {
	eachLabelledNode(t, func(t *testing.T, n *testNode) {
		step := task(&ir.File{Path: n.text("file"), Content: ir.Text("a"), Attributes: ofType("no_such_t")})
		n.apply(step).want("ok=0 changed=0 failed=1").says("invalid selinux context: Invalid argument")
		if n.read("file") != "" {
			t.Error("the file is there")
		}
		n.write("off", "")
		n.apply(step).want("ok=1 changed=1 failed=0")
		n.apply(step).want("ok=1 changed=0 failed=0")
	})
}

func TestOnlyAScriptWithLabelsHasTheirCode(t *testing.T) {
	for attributes, want := range map[ir.Attributes]bool{ofType("etc_t"): true, {Mode: ir.Text("0644")}: false} {
		script, err := Apply(program(task(&ir.File{Path: ir.Text("/etc/a"), Content: ir.Text("a"), Attributes: attributes})))
		testkit.Succeed(t, err)
		if got := strings.Contains(string(script), "$selabel"); got != want {
			t.Errorf("%v: the script has the code: %v", attributes, got)
		}
	}
}
