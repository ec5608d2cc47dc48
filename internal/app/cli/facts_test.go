package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// fakeFleet is a project whose hosts are this machine, each with the name and the address in the file nodes/HOST.
type fakeFleet struct {
	*testing.T
	dir string
}

func newFakeFleet(t *testing.T) fakeFleet {
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	p := fakeFleet{t, t.TempDir()}
	const node = `read -r name address machine <"$NODES/$NODE"; `
	for name, script := range map[string]string{
		"ssh": `while [ "$1" != -- ]; do shift; done
[ -e "$NODES/$2" ] || { echo "ssh: connect to host $2: No route to host" >&2; exit 255; }
NODE=$2 exec sh -c "$3"`,
		"uname":  node + `case $1 in -n) echo "$name" ;; -m) echo "${machine:-x86_64}" ;; -sm) echo "Linux ${machine:-x86_64}" ;; *) echo 6 ;; esac`,
		"getent": "exit 2",
		"ip": node + `case $* in
'-4 route get '*) echo "192.0.2.9 via 10.0.0.254 dev net0 src $address" ;;
'-o link') printf '%s: <UP> mtu 1500 \\ link/ether 52:54:00:12:34:56\n' '2: net0' '3: docker0' ;;
'-o addr') printf '%s inet %s/24 scope global %s\\\n' '2: net0' "$address" net0 '3: docker0' 172.17.0.1 docker0 ;;
esac`,
	} {
		p.write("bin/"+name, "#!/bin/sh\n"+script+"\n")
		testkit.Succeed(t, os.Chmod(filepath.Join(p.dir, "bin", name), 0o755))
	}
	t.Setenv("PATH", filepath.Join(p.dir, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("NODES", filepath.Join(p.dir, "nodes"))
	t.Setenv("ROLEC_STATE_DIR", filepath.Join(p.dir, "state"))
	p.write("nodes/a", "one 10.0.0.1\n")
	p.write("nodes/b", "two 10.0.0.2\n")
	p.write("hosts.ini", "b\na\n")
	p.write("ansible.cfg", "[defaults]\ninventory = hosts.ini\n")
	return p
}

func (p fakeFleet) write(name, content string) {
	testkit.Write(p.T, filepath.Join(p.dir, name), content)
}
func (p fakeFleet) read(name string) string { return testkit.Read(p.T, p.dir, name) }

func (p fakeFleet) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.dir, name))
	return err == nil
}

// mentions wants each of some texts, but none that starts with "!".
func (p fakeFleet) mentions(text string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if words, isBanned := strings.CutPrefix(want, "!"); strings.Contains(strings.Join(strings.Fields(text), " "), words) == isBanned {
			p.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func (p fakeFleet) rolec(line string, wantCode int, wants ...string) {
	p.Helper()
	var out strings.Builder
	if code := Run(append(strings.Fields(line), "-C", p.dir), &out, &out); code != wantCode {
		p.Fatalf("rolec %s ended with %d:\n%s", line, code, &out)
	}
	p.mentions(out.String(), wants...)
}

func TestFactsAreSavedAndKept(t *testing.T) {
	p := newFakeFleet(t)
	const file = "hosts.ini.facts.yml"
	p.rolec("facts", exitDone, "b new", "amd64 10.0.0.1", "wrote "+file)
	first := p.read(file)
	p.mentions(first, "hostname: one", "macaddress: '52:54:00:12:34:56' mtu: 1500", "prefix: '24'", "default_ipv6: {}", "net0: device: net0", "!docker0")
	if p.rolec("facts", exitDone, "a unchanged", "!wrote"); p.read(file) != first || p.has("state") {
		t.Error("a second run has changed the file, or a run has left something on a host")
	}

	p.write("nodes/a", "one 10.0.0.11\n")
	p.write("nodes/b", "two 10.0.0.12\n")
	p.rolec("facts -l a", exitDone, `a: ansible_default_ipv4.address: "10.0.0.1" -> "10.0.0.11"`)
	p.mentions(p.read(file), "address: 10.0.0.11 ", "address: 10.0.0.2 ")

	testkit.Succeed(t, os.Remove(filepath.Join(p.dir, "nodes/a")))
	p.rolec("facts", exitFailed, "No route to host", "a failed", "b changed", "saved before are kept")
	p.mentions(p.read(file), "address: 10.0.0.11 ", "address: 10.0.0.12 ")
	for node, want := range map[string]string{"{{name}} 10.0.0.1": "is no value for", "one 10.0.0.1 riscv64": "does not compile for its architecture"} {
		p.write("nodes/a", node+"\n")
		p.rolec("facts -l a", exitFailed, want, "!wrote")
	}

	p.write("hosts.ini", "b\n")
	p.rolec("facts -l b", exitDone, "!wrote")
	p.rolec("facts", exitDone, "wrote")
	p.mentions(p.read(file), "hostname: two", "!hostname: one")
}

func TestEachInventoryHasItsOwnFacts(t *testing.T) {
	p := newFakeFleet(t)
	p.write("site.yml", `[{hosts: all, tasks: [{copy: {dest: "/{{ ansible_hostname }}", content: x}}]}]`)
	p.write("staging/hosts", "web ansible_host=a\n")
	p.write("hosts.live", "web ansible_host=b\n")
	for _, inventory := range []string{"staging", "hosts.live", "a,"} {
		p.rolec("facts -i "+inventory, exitDone, "wrote")
	}
	for inventory, want := range map[string]string{"staging": "/one", "staging/hosts": "/one", "hosts.live": "/two", "a,": "/one"} {
		p.rolec("plan -i "+inventory, exitDone, want)
	}
	p.write("hosts.ini.facts.yml", "mine: 1\n")
	p.rolec("facts", exitFailed, "holds something else")
	p.mentions(p.read("hosts.ini.facts.yml"), "mine: 1")
	p.rolec("facts -l nobody", exitFailed, "nobody")
}

func TestAScriptChecksItsSavedFactsFirst(t *testing.T) {
	p := newFakeFleet(t)
	p.write("site.yml", `
- hosts: all
  tasks:
    - copy: {dest: "`+p.dir+`/peers", content: "{{ groups.all | map('extract', hostvars, ['ansible_default_ipv4', 'address']) | join(' ') }}"}
    - {shell: 'echo one 10.0.0.7 >"$NODES/a"', when: moves is defined}
- hosts: all
  tasks: [{debug: {msg: "at {{ ansible_net0.ipv4.address }}"}}]
`)
	apply := func(node string, succeeds bool, wants ...string) {
		t.Helper()
		p.write("nodes/a", node+"\n")
		script := exec.Command("sh", filepath.Join(p.dir, "out/a/apply.sh"))
		script.Env = append(os.Environ(), "NODE=a")
		out, err := script.CombinedOutput()
		if p.mentions(string(out), wants...); (err == nil) != succeeds {
			t.Errorf("on %s it ended with %v:\n%s", node, err, out)
		}
	}
	p.rolec("build", exitDone, "needs-rollout", "rolec facts")
	p.rolec("facts", exitDone)
	p.rolec("build", exitDone)
	apply("other 10.0.0.9", false, `ansible_default_ipv4.address was saved as "10.0.0.1", but is now "10.0.0.9"`, `"one", but is now "other"`, "rolec facts")
	apply("one 10.0.0.1 aarch64", false, `the architecture was saved as "x86_64", but is now "aarch64"`)
	if p.has("peers") || p.has("state") {
		t.Error("a run with stale facts has changed something")
	}
	apply("one 10.0.0.1", true, "at 10.0.0.1")
	p.mentions(p.read("peers"), "10.0.0.2 10.0.0.1")

	p.rolec("build -e moves=1", exitDone)
	apply("one 10.0.0.1", false, `ansible_net0.ipv4.address was saved as "10.0.0.1", but is now "10.0.0.7"`, "!at 10.0.0.1")
}

func TestDiffReadsTheFactsOfEachSide(t *testing.T) {
	p := newFakeFleet(t)
	p.write("site.yml", `[{hosts: all, tasks: [{copy: {dest: /peer, content: "at {{ hostvars.a.ansible_default_ipv4.address }}"}}]}]`)
	p.rolec("facts", exitDone)
	for _, line := range []string{"init -q", "add .", "-c user.name=a -c user.email=a@example.test -c commit.gpgsign=false commit -q -m first"} {
		testkit.Succeed(t, exec.Command(testkit.Need(t, "git"), append([]string{"-C", p.dir}, strings.Fields(line)...)...).Run())
	}
	p.write("nodes/a", "one 10.0.0.11\n")
	p.rolec("facts", exitDone)
	p.rolec("diff --base HEAD", exitDone, "at 10.0.0.1 ", "at 10.0.0.11", "saved ansible_default_ipv4.address")
}
