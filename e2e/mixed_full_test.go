//go:build e2e && full

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/aptrepo"
)

// A contender applies the mixed role to a host of its own, and reports whether it changed anything.
type contender struct {
	name string
	host *lab.Host
	run  func() (changed bool)
}

// The benchmark "mixed" reads the times that this logs, and so it is not parallel.
func TestMixedRole(t *testing.T) {
	d, hosts := mixedLab(t)
	script := lab.Build(t, d.dir, "--target=shell", "--limit=script").File("script", "apply.sh")
	hosts["script"].WriteFile("/run/apply.sh", script, 0o700)
	contenders := []contender{
		{"ansible-playbook", hosts["playbook"], func() bool { return d.playbookOverSSH("playbook").Changed > 0 }},
		{"apply.sh", hosts["script"], func() bool { return !strings.HasSuffix(hosts["script"].Run("sh /run/apply.sh"), " changed=0 failed=0") }},
		{"rolec rollout", hosts["rollout"], func() bool {
			status, log := d.start("--limit=rollout").wait()
			if status != "changed" && status != "unchanged" {
				t.Fatalf("the rollout failed:\n%s", log)
			}
			return status == "changed"
		}},
	}

	// After this Python has its bytecode, as where Ansible is installed from packages.
	d.playbookOverSSH("rehearsal")
	hosts["rehearsal"].CutPower()

	for _, c := range contenders {
		c.time(t, "first", true)
	}
	want := mixedState(hosts["playbook"])
	expectAgreement := func(when string) {
		for _, c := range contenders {
			if diff := cmp.Diff(want, mixedState(c.host)); diff != "" {
				t.Fatalf("%s, the host of %s differs from what Ansible made (-Ansible +it):\n%s", when, c.name, diff)
			}
		}
	}
	expectAgreement("after the first run")
	// Taking turns spreads a slow spell of the machine over all.
	for range 5 {
		for _, c := range contenders {
			c.time(t, "again", false)
		}
	}
	expectAgreement("after the runs with nothing to change")
}

func (c contender) time(t *testing.T, run string, changes bool) {
	t.Helper()
	start := time.Now()
	if changed := c.run(); changed != changes {
		t.Fatalf("%s, %s: changed is %t", c.name, run, changed)
	}
	t.Logf("timed: %s, %s: %s", c.name, run, time.Since(start))
}

// mixedLab boots the hosts of the benchmark's inventory. Their only repository has the role's packages.
func mixedLab(t *testing.T) (deployer, map[string]*lab.Host) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "")
	t.Setenv("PYTHONPYCACHEPREFIX", t.TempDir())
	e := &example{Lab: lab.New(t), t: t, dir: testkit.Copy(t, os.DirFS("../bench/testdata"), "mixed")}
	e.Release = "trixie"
	repo := aptrepo.New(t)
	files, err := filepath.Glob(e.Debs("htop", "jq", "less", "logrotate", "memcached", "nginx", "rsync") + "/*.deb")
	testkit.Succeed(t, err)
	var debs []string
	for _, file := range files {
		debs = append(debs, testkit.Read(t, file))
	}
	repo.Publish(e.Release, debs...)
	url := e.Handle("debian/", http.StripPrefix("/debian", repo).ServeHTTP)

	hosts := map[string]*lab.Host{}
	var all []*lab.Host
	for i, name := range []string{"rehearsal", "playbook", "script", "rollout"} {
		h := e.Host(name, 10+i)
		h.WriteFile("/etc/apt/keyrings/lab.asc", repo.Key.Armored, 0o644)
		h.WriteFile("/etc/apt/sources.list", "deb [signed-by=/etc/apt/keyrings/lab.asc] "+url+" trixie main\n", 0o644)
		// As in a cloud image, the index is stale.
		h.Run("touch -d 2020-01-01 /var/lib/apt/lists")
		hosts[name], all = h, append(all, h)
	}
	return e.deployer(all...), hosts
}

// playbookOverSSH runs ansible-playbook through the host's sshd, with pipelining and one connection for all tasks.
func (d deployer) playbookOverSSH(host string) lab.Recap {
	return d.Ansible(d.dir, "site.yml", "--limit="+host, "-e", d.connection(), "-e", "ansible_ssh_executable=ssh ansible_control_path_dir="+d.t.TempDir(),
		"-e", `ansible_ssh_args="-o ControlMaster=auto -o ControlPersist=10s"`)
}

// mixedState leaves out the host's name and keys, and what a login leaves behind.
func mixedState(h *lab.Host) lab.State {
	state := h.State("/etc/ssh/ssh_host_*", "/home/deploy")
	state["/etc/hosts"] = strings.Replace(state["/etc/hosts"], "127.0.1.1 "+h.Name+"\n", "", 1)
	// crontab heads the table with the time and the name of a temporary file.
	const table = "/var/spool/cron/crontabs/shop"
	attributes, _, _ := strings.Cut(state[table], "\n")
	state[table] = attributes + "\n" + h.Run("crontab -u shop -l")
	return state
}
