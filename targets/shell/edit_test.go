package shell

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// What each kind of change does to the text is held to Ansible's recorded
// answers in the package module. These tests are about all the rest.

const (
	editChanged = "ok=1 changed=1 failed=0"
	editSame    = "ok=1 changed=0 failed=0"
	editFailed  = "ok=0 changed=0 failed=1"
)

func (n *testNode) addLine(name, line string) *ir.Edit {
	return &ir.Edit{Path: n.text(name), Change: &ir.Line{Text: ir.Text(line)}}
}

// wantEdited checks a file's mode and content, as in "-rw-r--r-- text".
func (n *testNode) wantEdited(name, want string) {
	n.t.Helper()
	info, err := os.Lstat(n.path(name))
	testkit.Succeed(n.t, err)
	if got := info.Mode().String() + " " + n.read(name); got != want {
		n.t.Errorf("%s is %q, want %q", name, got, want)
	}
}

// dashNode is for tests whose stand-ins BusyBox could pass over for its own applets.
func dashNode(t *testing.T) *testNode {
	return newNode(t, testkit.Shell{Name: "dash", Argv: []string{testkit.Need(t, "dash")}})
}

func TestEditRefusesWhatItCannotKeep(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, content := range []string{"a\x00b\n", "caf\xe9\n", "a\n\xff"} {
			n.write("f", content)
			n.apply(task(n.addLine("f", "x"))).want(editFailed).says("it is not UTF-8 text, or it holds a NUL byte")
			if got := n.read("f"); got != content {
				t.Errorf("%q became %q", content, got)
			}
		}
		n.apply(task(n.addLine(".", "x"))).want(editFailed).says("is not a regular file")
	})
}

func TestEditHasTheSafeguardsOfAWholeFile(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("f", "a\n")
		testkit.Succeed(n.t, os.Chmod(n.path("f"), 0o640))
		edit := n.addLine("f", "b")
		n.run(program(task(edit)), "--check", "--diff").want(editChanged).says(" a\n+b\n")
		edit.Validate = ir.Texts("grep", "c", "%s")
		n.apply(task(edit)).want(editFailed).says("failed to validate")
		n.wantEdited("f", "-rw-r----- a\n")

		edit.Safeguards = ir.Safeguards{Validate: ir.Texts("grep", "b", "%s"), Backup: true}
		n.boot(task(edit)).want(editChanged)
		n.wantEdited("f", "-rw-r----- a\nb\n")
		backups, _ := filepath.Glob(n.path("f.*~"))
		if len(backups) != 1 || n.read(filepath.Base(backups[0])) != "a\n" {
			t.Errorf("the backups are %q", backups)
		}

		edit.Mode, edit.Summary = ir.Text("g-r"), &ir.Var{Of: ir.String}
		n.apply(task(edit, &ir.Print{Message: edit.Summary})).want(editChanged).says("  ownership, perms or SE linux context changed")
		n.apply(task(edit)).want(editSame)
		n.wantEdited("f", "-rw------- a\nb\n")
	})
}

func TestEditOfALink(t *testing.T) {
	n := dashNode(t)
	for rule, want := range map[ir.LinkRule][2]string{
		ir.LinkWrittenThrough: {"Lrwxrwxrwx a\nb\n", "-rw-r----- a\nb\n"},
		ir.LinkFollowed:       {"Lrwxrwxrwx a\nb\n", "-rw-rw---- a\nb\n"},
		ir.LinkReplaced:       {"-rw-r----- a\nb\n", "-rw-r----- a\n"},
	} {
		link, target := fmt.Sprint("link", rule), fmt.Sprint("target", rule)
		n.write(target, "a\n")
		testkit.Succeed(n.t, os.Chmod(n.path(target), 0o640))
		testkit.Succeed(n.t, os.Symlink(target, n.path(link)))
		edit := n.addLine(link, "b")
		if edit.Link = rule; rule != ir.LinkReplaced {
			edit.Mode = ir.Text("0660")
		}
		n.apply(task(edit)).want(editChanged)
		n.apply(task(edit)).want(editSame)
		n.wantEdited(link, want[0])
		n.wantEdited(target, want[1])
	}
}

func TestEditOfLargeTexts(t *testing.T) {
	n := dashNode(t)
	large := strings.Repeat("more than one argument of a program can hold\n", 4000)
	n.write("f", large)
	n.apply(task(
		&ir.Edit{Path: n.text("f"), Change: &ir.Block{Begin: ir.Text("<"), End: ir.Text(">"), Text: ir.Text(large), Place: ir.Place{Top: true}}},
		&ir.Edit{Path: n.text("f"), Change: &ir.Replacement{Pattern: ir.Pattern{Source: ir.Text("(?s).*>\n")}, With: ir.Text("")}},
	)).want(editChanged)
	if n.read("f") != large {
		t.Error("putting a block in and taking it out changed the file")
	}
}

func TestMountComesBeforeItsEntry(t *testing.T) {
	n := dashNode(t)
	n.standIn("mountpoint", `[ -e "$HOME/mounted" ]`)
	n.standIn("umount", `rm "$HOME/mounted"`)
	n.standIn("mount", `[ "$1" != -o ] || { echo "$2" >>"$HOME/log" && shift 2; }
		! grep bad "$2" && [ -d "$3" ] && touch "$HOME/mounted" && cut -d" " -f4 "$2" >>"$HOME/log"`)
	mount := func(options string) ir.Step {
		return task(&ir.Edit{Path: n.text("fstab"), Missing: ir.MissingCreated, Change: &ir.MountEntry{
			Point: n.text("m"), Source: ir.Text("s"), Type: ir.Text("t"), Options: ir.Text(options), Dump: ir.Text("0"), Pass: ir.Text("0"),
			Absent: options == "", Live: true,
		}})
	}
	wantNothingLeft := func() {
		t.Helper()
		if _, err := os.Stat(n.path("m")); err == nil || n.read("fstab") != "" {
			t.Errorf("the mount point gave %v, and the fstab is %q", err, n.read("fstab"))
		}
	}
	n.run(program(mount("rw")), "--check").want(editChanged)
	n.apply(mount("bad")).want(editFailed)
	wantNothingLeft()
	n.apply(mount("rw")).want(editChanged)
	n.apply(mount("rw")).want(editSame)
	n.apply(mount("ro")).want(editChanged)
	testkit.Succeed(n.t, os.Remove(n.path("mounted")))
	n.apply(mount("ro")).want(editChanged)
	n.apply(mount("")).want(editChanged)
	wantNothingLeft()
	if got, want := n.read("log"), "rw\nremount\nro\nro\n"; got != want {
		t.Errorf("the mounts were %q, want %q", got, want)
	}
}

func TestCrontabOfAUser(t *testing.T) {
	n := dashNode(t)
	n.standIn("crontab", `[ "$1 $2" = "-u ann" ] || exit 2
		if [ "$3" = - ]; then cat >"$HOME/tab"; else echo "# (Cron version 1)" && cat "$HOME/tab"; fi`)
	job := func(owner string) ir.Step {
		return task(&ir.Edit{Change: &ir.CronEntry{User: ir.Text(owner), Name: ir.Text("n"), Line: ir.Text("@daily j")}})
	}
	n.run(program(job("ann")), "--check", "--diff").want(editChanged).says("+@daily j")
	n.apply(job("ann")).want(editChanged)
	n.apply(job("ann")).want(editSame)
	if got := n.read("tab"); got != "#Ansible: n\n@daily j\n" {
		t.Errorf("the crontab is %q", got)
	}
	n.apply(job("bob")).want(editFailed).says("cannot read the crontab")
}

func TestAKernelThatRefusesAValue(t *testing.T) {
	n := dashNode(t)
	n.standIn("sysctl", `[ "$1" = -e ] || echo 'sysctl: setting key "a.b": Invalid argument' >&2`)
	parameter := &ir.KernelParameter{Name: ir.Text("a.b"), Value: ir.Text("1"), Set: true}
	n.apply(task(&ir.Edit{Path: n.text("f"), Missing: ir.MissingCreatedAlone, Change: parameter})).want(editFailed).says("Invalid argument")
	if got := n.read("f"); got != "" {
		t.Errorf("the file is %q", got)
	}
}

func TestAuthorizedKeysArePrivate(t *testing.T) {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("getent", fmt.Sprintf(`[ "$3" = ann ] && echo "ann:x:%s:%s::$HOME:/bin/sh"`, me.Uid, me.Gid))
		keys := func(owner string) ir.Step {
			change := &ir.AuthorizedKeys{User: ir.Text(owner), Keys: ir.Text("ssh-ed25519 A c"), OwnsFolder: true}
			return task(&ir.Edit{Missing: ir.MissingCreated, Link: ir.LinkReplaced, Change: change})
		}
		n.apply(keys("ann")).want(editChanged)
		n.apply(keys("ann")).want(editSame)
		n.wantEdited(".ssh/authorized_keys", "-rw------- ssh-ed25519 A c\n")
		if info, err := os.Stat(n.path(".ssh")); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("the folder is %v, %v", info, err)
		}
		n.apply(keys("bob")).want(editFailed).says("Failed to lookup user bob")
	})
}

func TestALabelledJobComesBeforeItsUnlabelledTwin(t *testing.T) {
	n := dashNode(t)
	n.write("jobs", "@daily u j\n#Ansible: n\n@daily u j\n")
	n.apply(task(&ir.Edit{Path: n.text("jobs"), Change: &ir.CronEntry{Name: ir.Text("n"), Line: ir.Text("@daily u j")}})).want(editSame)
}
