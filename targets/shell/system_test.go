package shell

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// These tests put stand-ins in place of the programs that need root. The lab
// runs the real ones.

// logged returns the lines that the stand-ins have written since the last call.
func (n *testNode) logged() string {
	defer os.Remove(n.path("log"))
	return strings.ReplaceAll(strings.TrimSpace(n.read("log")), "\n", "; ")
}

func (n *testNode) wantLogged(want string) {
	n.t.Helper()
	if got := n.logged(); got != want {
		n.t.Errorf("ran %q, want %q", got, want)
	}
}

func TestUnitDoesOnlyWhatIsNeeded(t *testing.T) {
	tests := []struct {
		active, enabled string
		unit            ir.Unit
		want            string
	}{
		{"inactive", "disabled", ir.Unit{State: ir.UnitStarted, Enabled: ir.On}, "enable; start"},
		{"activating", "static", ir.Unit{State: ir.UnitStarted, Enabled: ir.On}, ""},
		{"active", "enabled-runtime", ir.Unit{State: ir.UnitRestarted, Enabled: ir.On}, "enable; restart"},
		{"failed", "enabled", ir.Unit{State: ir.UnitReloaded}, "start"},
		{"failed", "disabled", ir.Unit{State: ir.UnitStopped, Enabled: ir.Off}, ""},
		{"deactivating", "enabled", ir.Unit{State: ir.UnitStopped, Enabled: ir.Off}, "disable; stop"},
		{"inactive", "masked", ir.Unit{Masked: ir.On}, ""},
		{"inactive", "masked", ir.Unit{Masked: ir.Off}, "unmask"},
	}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.standIn("systemctl", `case $1 in
			show) printf 'LoadState=loaded\nActiveState=%s\n' "$ACTIVE" ;;
			is-enabled) echo "$ENABLED"; [ "$ENABLED" != disabled ] && [ "$ENABLED" != masked ] ;;
			*) echo "$1" >>log ;;
			esac`)
		for _, test := range tests {
			n.env, test.unit.Name = []string{"ACTIVE=" + test.active, "ENABLED=" + test.enabled}, ir.Text("web")
			recap := "ok=1 changed=1 failed=0"
			if test.want == "" {
				recap = "ok=1 changed=0 failed=0"
			}
			n.run(program(task(&test.unit)), "--check").want(recap)
			n.wantLogged("")
			n.apply(task(&test.unit)).want(recap)
			n.wantLogged(test.want)
		}
	})
}

func TestUserChangesOnlyWhatDiffers(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.standIn("getent", `case "$1 $3" in
			'passwd ada') echo 'ada:x:7:7:Ada L:/:/bin/sh' ;;
			'group ') printf 'adm:x:4:adam,ada\nweb:x:5:adam\n' ;;
			'group adm' | 'group web') echo "$3:x:4:" ;;
			esac`)
		for _, name := range []string{"useradd", "usermod"} {
			n.standIn(name, `{ printf %s "${0##*/}"; printf ' <%s>' "$@"; echo; } >>log`)
		}
		same := ir.User{Name: ir.Text("ada"), UID: ir.Text("7"), Comment: ir.Text("Ada L"), Groups: ir.Texts("adm")}
		n.apply(task(&same)).want("ok=1 changed=0 failed=0")

		other := same
		other.Comment, other.Groups, other.AppendGroups = ir.Text("$(id) *"), ir.Texts("web"), true
		n.apply(task(&other)).want("ok=1 changed=1 failed=0")
		n.wantLogged("usermod <-G> <web> <-a> <-c> <$(id) *> <--> <ada>")

		n.boot(task(&ir.User{Name: ir.Text("web"), System: true})).want("ok=1 changed=1 failed=0")
		n.wantLogged("useradd <-N> <-M> <-r> <--> <web>")
	})
}

func TestAUserWhoIsInOrderIsLookedUpOnce(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.standIn("getent", `echo "$1 $3" >>log; case "$1 $3" in
			'passwd ada') echo 'ada:x:7:7::/:/bin/sh' ;;
			'group ') printf 'adm:x:4:ada\nweb:x:5:ada\n9:x:6:ada\n' ;;
			'group 4' | 'group adm') echo adm:x:4:ada ;;
			'group 9') echo nine:x:9: ;;
			esac`)
		n.standIn("usermod", `echo "usermod $*" >>log`)
		ada := func(groups ...string) *ir.Task {
			return task(&ir.User{Name: ir.Text("ada"), UID: ir.Text("7"), Comment: ir.Text(""), Shell: ir.Text("/bin/sh"),
				CreateHome: true, Groups: ir.Texts(groups...), AppendGroups: true})
		}
		n.apply(ada("adm", "web")).want("ok=1 changed=0 failed=0")
		n.wantLogged("passwd ada; group")
		n.apply(ada("4")).want("ok=1 changed=0 failed=0")
		n.apply(ada("9")).want("ok=1 changed=1 failed=0")
		n.apply(ada("adm", "none")).want("ok=0 changed=0 failed=1").says("Group none does not exist")
	})
}

// dpkgQuery is a stand-in that knows these lines of a name, a status and a version.
func dpkgQuery(lines ...string) string {
	return `format=$2; shift 2; echo "$*" >>asked
		for wanted; do printf '%s\n' '` + strings.Join(lines, "' '") + `' | while read -r name rest; do
			case $name:$format in "$wanted"':${Package}'*) echo "$name $rest" ;; "$wanted":*) echo "$rest" ;; esac
		done; done`
}

func TestDpkgIsAskedOnceForATask(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("dpkg-query", dpkgQuery("t-a installed 1", "t-ab not-installed ", "t-c++ installed 2", "t-left config-files 1",
			"t-two config-files 1", "t-two installed 1"))
		n.standIn("apt-mark", "")
		n.standIn("apt-get", `all=$*; case $all in *' -s') printf '\nRemv x\n' ;; *) echo "${all##*--force-confold }" >>log ;; esac`)
		n.apply(task(&ir.Package{Manager: ir.Apt, Names: ir.Texts("t-a", "t-c++", "t-two")})).want("ok=1 changed=0 failed=0")
		if got, want := n.read("asked"), "t-a t-c++ t-two\nt-two\n"; got != want {
			t.Errorf("dpkg was asked for %q, want %q", got, want)
		}
		names := ir.Texts("t-ab", "t-a", "t-", "t-left", "t-two")
		n.apply(task(&ir.Package{Manager: ir.Apt, State: ir.PackagesAbsent, Names: names})).want("ok=1 changed=1 failed=0")
		n.wantLogged("remove t-a t-two")
	})
}

func TestAptIsRehearsedFirst(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.standIn("dpkg-query", dpkgQuery("old installed 1.0", "half half-configured 1.0"))
		n.standIn("apt-cache", `case $* in *old | *half) printf '  Candidate: 2.0\n     2.0 500\n *** 1.0 500\n     0.9 500\n' ;; esac`)
		n.standIn("apt-mark", "")
		n.standIn("apt-get", `all=$*; case $all in *' -s') printf '\nInst x\n' ;; *) echo "${all##*--force-confold }" >>log ;; esac`)
		install := func(names ...string) *ir.Task { return task(&ir.Package{Manager: ir.Apt, Names: ir.Texts(names...)}) }

		n.apply(install("old", "old=1.*")).want("ok=1 changed=0 failed=0")
		n.run(program(install("half")), "--check").want("ok=1 changed=1 failed=0")
		n.apply(install("half", "old-")).want("ok=0 changed=0 failed=1").says("No package matching 'old-' is available")
		n.apply(install("old=3")).want("ok=0 changed=0 failed=1").says("no available installation candidate for old=3")
		n.wantLogged("")
		n.boot(install("half", "old=0.*")).want("ok=1 changed=1 failed=0")
		n.wantLogged("install half old=0.9")
	})
}

func TestSectionIsReplacedInATidyFile(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		edit := func(name string, lines ir.Expr) *ir.Task {
			return task(&ir.Edit{Path: n.text("a.repo"), Change: &ir.IniSection{Name: ir.Text(name), Lines: lines}})
		}
		n.write("a.repo", "# note\n[b]\nx=1\n[a]\nName: z\nurl=p\n  q\n")
		n.apply(edit("b", ir.Text("x = 1\n"))).want("ok=1 changed=0 failed=0")
		n.apply(edit("b", ir.Text("x = 2\n")), edit("c", ir.Text("y = 3\n"))).want("ok=2 changed=2 failed=0")
		if got, want := n.read("a.repo"), "[b]\nx = 2\n\n[a]\nname = z\nurl = p\n\tq\n\n[c]\ny = 3\n\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		n.apply(edit("a", nil), edit("b", nil), edit("c", nil)).want("ok=3 changed=3 failed=0")
		if _, err := os.Stat(n.path("a.repo")); err == nil {
			t.Error("a file with no section is left")
		}
	})
}

// The stand-in's words are those of dnf5's source. The lab has only dnf 4.
func TestDnf5GetsItsOwnSpelling(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("rpm", "exit 1")
		n.standIn("dnf5", `shift 2; case $* in
			*'group list --installed there') echo 'there  There  yes' ;;
			*--assumeno*) echo 'Operation aborted by the user.'; exit 1 ;;
			*-y*) echo "$*" >>log ;;
			esac`)
		n.standIn("dnf", "")
		dnf := n.path("bin/dnf")
		testkit.Succeed(t, errors.Join(os.Remove(dnf), os.Symlink("dnf5", dnf)))
		options := ir.Texts("--allowerasing", "--disableexcludes=all", "--setopt=strict=0", "--enablerepo=a")
		n.apply(task(&ir.Package{Manager: ir.Dnf, Names: ir.Texts("@there", "@new", "jq"), Options: options})).want("ok=1 changed=1 failed=0")
		n.wantLogged("--setopt=disable_excludes=all --setopt=skip_broken=1 --enablerepo=a -y install --allowerasing @new jq")
	})
}
