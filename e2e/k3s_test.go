//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

const (
	k3sUnit    = "k3s-agent.service"
	k3sVersion = "v1.34.3+k3s1"
)

// k3sExample is examples/k3s with a server. Both ends are the stand-in in testdata/k3s, and not k3s.
type k3sExample struct {
	*example
	server *lab.Host
}

func newK3sExample(t *testing.T) *k3sExample {
	e := &k3sExample{example: &example{Lab: lab.New(t), t: t, dir: secretsOf(t, "k3s"), groups: []string{"workers"}}}
	e.vars = map[string]any{"rolec_cidr": "192.168.122.0/24"}
	e.server = e.Host("server", 11)
	e.server.WriteFile("/srv/k3s", e.release(k3sVersion), 0o755)
	e.server.WriteFile("/srv/token", e.token(), 0o600)
	e.server.Run(`cd /srv; mkdir nodes; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ca.key -out ca.crt \
		-subj /CN=k3s -addext subjectAltName=IP:` + e.server.Address + ` 2>&1`)
	return e
}

func (e *k3sExample) token() string {
	return strings.TrimSpace(testkit.Read(e.t, e.dir, "secrets/k3s/token"))
}

// release points the role at a version of the stand-in, and returns that.
func (e *k3sExample) release(version string) string {
	program := strings.Replace(testkit.Read(e.t, "testdata/k3s/k3s.py"), "@VERSION@", version, 1)
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(program)))
	e.vars["k3s_agent_version"], e.vars["k3s_agent_checksum"] = version, "sha256:"+digest
	e.vars["k3s_agent_url"] = e.Handle(digest, func(w http.ResponseWriter, _ *http.Request) {
		e.downloads.Add(1)
		_, _ = io.WriteString(w, program) // The client reports a short answer.
	})
	return program
}

func (e *k3sExample) startServer() {
	e.server.WriteFile("/etc/systemd/system/k3s.service", "[Service]\nWorkingDirectory=/srv\nExecStart=/srv/k3s server\n", 0o644)
	lab.Boot(e.server)
	e.server.Run("systemctl start k3s")
}

// groupFile returns a file of the config that serves any worker.
func (e *k3sExample) groupFile(name string) string {
	e.t.Helper()
	e.saveVars()
	var log strings.Builder
	if cli.Run([]string{"build", "-C", e.dir, "--strict", "--group=workers"}, &log, &log) != 0 {
		e.t.Fatal(&log)
	}
	return testkit.Read(e.t, filepath.Join(e.dir, "out/workers", name))
}

// expectNode checks what the server last heard from a host, besides its name and address.
func (e *k3sExample) expectNode(h *lab.Host, want map[string]any) {
	e.t.Helper()
	var got map[string]any
	testkit.Succeed(e.t, json.Unmarshal([]byte(e.server.ReadFile("/srv/nodes/"+h.Name)), &got))
	want["node-name"], want["node-ip"] = h.Name, h.Address
	if diff := cmp.Diff(want, got); diff != "" {
		e.t.Errorf("%s joined as (-want +got):\n%s", h.Name, diff)
	}
}

// expectApply checks how often a run starts the agent, and how often it downloads k3s.
func (e *k3sExample) expectApply(h *lab.Host, script string, restarts int, downloads int32) {
	e.t.Helper()
	started, downloaded := starts(h, k3sUnit), e.downloads.Load()
	recap := h.Apply(script)
	if gotStarts, got := starts(h, k3sUnit)-started, e.downloads.Load()-downloaded; gotStarts != restarts || got != downloads {
		e.t.Errorf("the run made %d starts and %d downloads, want %d and %d:\n%s", gotStarts, got, restarts, downloads, recap.Log)
	}
	if restarts == 0 && recap.Changed != 0 {
		e.t.Errorf("the run changed something:\n%s", recap.Log)
	}
	expect(e.t, h, "systemctl is-active "+k3sUnit, "active")
}

func TestK3sAgentDryRunOnANewHost(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	h := e.Host("unlisted", 77)
	lab.Boot(h)
	if recap := h.Apply(e.groupFile(shell.file), "--check"); recap.Changed == 0 {
		t.Errorf("the dry run foresees no change:\n%s", recap.Log)
	}
	expect(t, h, "ls -d /etc/rancher /etc/systemd/system/k3s* 2>/dev/null || true", "")
}

// A machine that the inventory does not list boots from the group's user-data, and is then kept up by its apply.sh.
func TestK3sAgentOfAGroup(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	e.startServer()
	h := e.Host("unlisted", 77)
	h.Seed(e.groupFile(cloudInit.file))
	lab.Boot(h)
	awaitBootUnit(h)
	e.expectNode(h, map[string]any{"version": k3sVersion})
	if n := starts(h, k3sUnit); n != 1 {
		t.Errorf("the boot started the agent %d times", n)
	}
	expect(t, h, "stat -c %a /etc/rancher/k3s/config.yaml", "600")
	e.expectApply(h, e.groupFile(shell.file), 0, 0)

	e.vars["k3s_agent_flannel_interface"], e.vars["k3s_agent_external_cloud_provider"] = "eth0", true
	e.vars["k3s_agent_kubelet_args"] = []string{"--max-pods=200", `eviction-hard=memory.available<5%`}
	e.vars["k3s_agent_node_labels"], e.vars["k3s_agent_node_taints"] = []string{"a=b"}, []string{"c=d:NoSchedule"}
	e.vars["k3s_agent_config"], e.vars["k3s_agent_environment"] = map[string]any{"selinux": false}, map[string]any{"NO_PROXY": "a b%"}
	e.expectApply(h, e.groupFile(shell.file), 1, 0)
	e.expectNode(h, map[string]any{
		"version": k3sVersion, "flannel-iface": "eth0", "node-label": []any{"a=b"}, "node-taint": []any{"c=d:NoSchedule"}, "selinux": false,
		"kubelet-arg": []any{"cloud-provider=external", "max-pods=200", `eviction-hard=memory.available<5%`},
	})
	expect(t, h, "grep -z ^NO_PROXY /proc/$(systemctl show --value -p MainPID "+k3sUnit+")/environ | tr -d '\\0'", "NO_PROXY=a b%")
}
