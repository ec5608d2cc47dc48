//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/roles"
)

// example is a copy of one of the examples, in a lab that serves its downloads.
type example struct {
	*lab.Lab
	t   *testing.T
	dir string
	// vars are given to the groups, which have no variables in the example.
	vars      map[string]any
	groups    []string
	downloads atomic.Int32
	// client is a host outside the cluster. It has the SSH key, and need not boot.
	client *lab.Host
}

// newExample returns examples/etcd.
func newExample(t *testing.T) *example {
	e := openExample(t, "etcd", "etcd")
	e.client = e.Host("client", 99)
	key := e.client.Run("ssh-keygen -q -t ed25519 -N '' -f /root/key; cat /root/key.pub")
	e.vars["ssh_keys"], e.vars["network_gateway"] = []string{key}, ""
	return e
}

func openExample(t *testing.T, name string, groups ...string) *example {
	e := &example{Lab: lab.New(t), t: t, dir: testkit.Copy(t, examples.FS, name), groups: groups, vars: map[string]any{"network_dns": ""}}
	etcd := e.roleDefault("etcd", "etcd_version")
	e.vars["etcd_version"] = etcd
	e.offer("etcd", e.Provide("etcd", etcd))
	e.offer("skydns", e.Provide("coredns", e.roleDefault("skydns", "skydns_coredns_version")))
	return e
}

// secretsOf returns a copy of an example that has its secrets. Hosts can end in
// equal states only if their projects adopt the same.
func secretsOf(t *testing.T, name string) (dir string) {
	dir = testkit.Copy(t, examples.FS, name)
	lab.Build(t, dir)
	return dir
}

func (e *example) adoptSecrets(dir string) {
	testkit.Succeed(e.t, exec.Command("cp", "-a", filepath.Join(dir, "secrets"), filepath.Join(dir, "rolec.lock"), e.dir).Run())
}

func (e *example) roleDefault(role, name string) string {
	text, err := roles.FS.ReadFile(role + "/defaults/main.yml")
	testkit.Succeed(e.t, err)
	var defaults map[string]yaml.Node
	testkit.Succeed(e.t, yaml.Unmarshal(text, &defaults))
	return defaults[name].Value
}

// offer points a role at the release that a recipe built.
func (e *example) offer(role, built string) {
	release := filepath.Join(built, "release.tar.gz")
	digest := sha256.Sum256([]byte(testkit.Read(e.t, release)))
	e.vars[role+"_checksum"] = fmt.Sprintf("sha256:%x", digest)
	e.vars[role+"_url"] = e.Handle(fmt.Sprintf("%x", digest), func(w http.ResponseWriter, r *http.Request) {
		e.downloads.Add(1)
		http.ServeFile(w, r, release)
	})
}

const leaseFile = "/etc/systemd/network/10-lease.network"

// member adds the inventory's host etcdN.
func (e *example) member(target target, n int) *lab.Host {
	return e.machine(target, fmt.Sprint("etcd", n), 10+n)
}

// machine adds a host. With a boot format it starts without its name and its
// address, which the example's snippets must give it.
func (e *example) machine(target target, name string, number int) *lab.Host {
	if target.load == nil {
		return e.Host(name, number)
	}
	h := e.BareHost(name, number)
	if e.System == lab.FCOS {
		// It has NetworkManager.
		return h
	}
	// As on Flatcar and the cloud images, systemd-networkd runs. The address that
	// it starts with stands for one from DHCP.
	h.Run("systemctl enable systemd-networkd")
	h.WriteFile(leaseFile, fmt.Sprintf("[Match]\nName=eth0\n[Network]\nAddress=192.168.122.%d/24\n", 100+number), 0o644)
	return h
}

// cluster adds the three members, each with a Consul agent.
func (e *example) cluster(target target) (hosts []*lab.Host) {
	e.vars["etcd_consul_enabled"] = true
	consul := testkit.Read(e.t, e.Provide("conda", "consul=1.7.3"), "bin/consul")
	for n := 1; n <= 3; n++ {
		h := e.member(target, n)
		h.WriteFile("/usr/local/bin/consul", consul, 0o755)
		h.WriteFile("/etc/consul.d/agent.json", testkit.Read(e.t, "testdata/consul/agent.json"), 0o644)
		h.WriteFile("/etc/systemd/system/consul.service", testkit.Read(e.t, "testdata/consul/consul.service"), 0o644)
		h.Run("systemctl enable consul")
		hosts = append(hosts, h)
	}
	return hosts
}

func (e *example) saveVars() {
	text, err := json.Marshal(e.vars)
	testkit.Succeed(e.t, err)
	for _, group := range e.groups {
		e.write("group_vars/"+group+".json", string(text))
	}
}

func (e *example) write(name, content string) {
	testkit.Succeed(e.t, os.WriteFile(filepath.Join(e.dir, name), []byte(content), 0o644))
}

func (e *example) build() lab.Output {
	e.t.Helper()
	e.saveVars()
	return lab.Build(e.t, e.dir, "--strict")
}

// rolec runs a command in the project, and returns its standard output.
func (e *example) rolec(args ...string) string {
	e.t.Helper()
	var out, log strings.Builder
	if cli.Run(append(args, "-C", e.dir), &out, &log) != 0 {
		e.t.Fatalf("rolec %s:\n%s", strings.Join(args, " "), &log)
	}
	return out.String()
}

// ansible runs the project with ansible-playbook. The built-in roles are there
// only meanwhile, so that rolec uses the ones that it embeds.
func (e *example) ansible(args ...string) lab.Recap {
	e.t.Helper()
	e.saveVars()
	copied := filepath.Join(e.dir, "roles")
	testkit.Succeed(e.t, os.CopyFS(copied, roles.FS))
	defer os.RemoveAll(copied)
	return e.Ansible(e.dir, append(args, "site.yml")...)
}

// expectDNS writes a name through the first host, and has every host resolve it.
func (e *example) expectDNS(hosts []*lab.Host, name string) {
	e.t.Helper()
	const address = "192.168.122.200"
	key := ""
	for label := range strings.SplitSeq(name, ".") {
		key = "/" + label + key
	}
	etcdctl := "etcdctl"
	if e.System == lab.Flatcar {
		etcdctl = "/opt/bin/etcdctl"
	}
	hosts[0].Await(fmt.Sprintf(`%s put /skydns%s '{"host": "%s"}'`, etcdctl, key, address))
	for _, h := range hosts {
		e.client.Await(fmt.Sprintf("busybox nslookup -type=a %s %s | grep -Fx 'Address: %s'", name, h.Address, address))
	}
}

// expectService checks that the three are one healthy cluster that serves DNS,
// and that Consul thinks so.
func (e *example) expectService(hosts []*lab.Host, name string) {
	e.t.Helper()
	for _, h := range hosts {
		h.Await("etcdctl endpoint health --cluster")
		expect(e.t, h, "etcdctl member list | cut -d, -f2,3 | sort | xargs", "started, etcd1 started, etcd2 started, etcd3")
		h.Await(`curl -fsS 127.0.0.1:8500/v1/health/checks/etcd | grep '"Status": *"passing"'`)
	}
	e.expectDNS(hosts, name)
}
