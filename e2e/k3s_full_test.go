//go:build e2e && full

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// expectFailure runs a script that must give up by itself, say why, and keep a password to itself.
func (e *k3sExample) expectFailure(h *lab.Host, password string, mentions ...string) {
	e.t.Helper()
	recap, err := h.TryApply(e.build().File(h.Name, shell.file), "--diff")
	if err == nil {
		e.t.Fatalf("the run succeeded:\n%s", recap.Log)
	}
	expectMention(e.t, "the run's log", err.Error(), append(mentions, "Loaded: loaded (/etc/systemd/system/"+k3sUnit)...)
	if strings.Contains(err.Error(), password) {
		e.t.Errorf("the run's log has the token:\n%s", err)
	}
}

func TestK3sAgentThroughItsLife(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	h := e.Host("worker1", 21)
	lab.Boot(h)
	script := func() string { return e.build().File(h.Name, shell.file) }
	impatient := func(variable string, run func()) {
		e.vars[variable] = 3
		run()
		delete(e.vars, variable)
	}

	t.Log("the server is not there yet")
	impatient("k3s_agent_server_timeout", func() {
		e.expectFailure(h, e.token(), "the k3s server https://192.168.122.11:6443 does not answer after 3 seconds", "curl: (7)")
	})
	e.startServer()
	e.expectApply(h, script(), 1, 0)
	e.expectNode(h, map[string]any{"version": k3sVersion})
	e.expectApply(h, script(), 0, 0)

	t.Log("another version, with its images")
	const next = "v1.34.4+k3s1"
	e.release(next)
	e.vars["k3s_agent_images"], e.vars["k3s_agent_images_checksum"] = true, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("images")))
	e.vars["k3s_agent_images_url"] = e.Handle("images", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "images") // The client reports a short answer.
	})
	e.expectApply(h, script(), 1, 1)
	e.expectNode(h, map[string]any{"version": next})
	expect(t, h, "k3s --version | head -n 1 | cut -d' ' -f3; cat /var/lib/rancher/k3s/agent/images/*.tar.zst", next+"\nimages")

	t.Log("a mistyped server leaves the agent running")
	pid := h.Run("systemctl show -p MainPID " + k3sUnit)
	e.vars["k3s_agent_server"] = "https://192.168.122.11:6444"
	impatient("k3s_agent_server_timeout", func() { e.expectFailure(h, e.token(), "does not answer", "Active: active", "Started ") })
	expect(t, h, "systemctl show -p MainPID "+k3sUnit, pid)
	delete(e.vars, "k3s_agent_server")

	t.Log("the server rejects the token")
	secure := fmt.Sprintf("K10%x::node:", sha256.Sum256([]byte(e.server.ReadFile("/srv/ca.crt"))))
	e.vars["k3s_agent_token"] = secure + "wrong-password"
	impatient("k3s_agent_ready_timeout", func() {
		e.expectFailure(h, "wrong-password", "k3s-agent is not ready after 3 seconds", "Active: activating", "<token>: HTTP Error 401")
	})

	t.Log("an agent that is turned away does not hold up a boot")
	lab.Reboot(h)
	expect(t, h, "systemctl is-active multi-user.target "+k3sUnit+" | xargs", "active activating")
	e.vars["k3s_agent_token"] = secure + e.token()
	e.expectApply(h, script(), 1, 0)

	t.Log("a stopped agent is started")
	h.Run("systemctl stop " + k3sUnit)
	e.expectApply(h, script(), 1, 0)
}

func TestK3sAgentBootsBeforeItsServer(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		e := newK3sExample(t)
		e.vars["k3s_agent_server_timeout"] = 2
		h := e.Host("unlisted", 77)
		format.load(h, e.groupFile(format.file))
		lab.Boot(h)
		log := awaitFailure(h)
		if expectMention(t, "the boot unit's log", log, "does not answer after 2 seconds"); strings.Contains(log, e.token()) {
			t.Errorf("the boot unit's log has the token:\n%s", log)
		}
		e.startServer()
		awaitBootUnit(h)
		e.expectNode(h, map[string]any{"version": k3sVersion})
		e.expectApply(h, e.groupFile(shell.file), 0, 0)
	})
}

func TestK3sAgentUnderAnsible(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	e.startServer()
	h := e.Host("worker1", 21)
	lab.Boot(h)
	if log := e.ansible("--limit", h.Name, "--diff").Log; strings.Contains(log, e.token()) {
		t.Errorf("Ansible's log has the token:\n%s", log)
	}
	e.expectNode(h, map[string]any{"version": k3sVersion})
	e.expectApply(h, e.build().File(h.Name, shell.file), 0, 0)
}

func TestK3sGoesOneMinorReleaseAtATime(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	h := e.Host("worker1", 21)
	lab.Boot(h)
	e.startServer()
	apply := func(version string) error {
		e.release(version)
		_, err := h.TryApply(e.build().File(h.Name, shell.file))
		return err
	}
	h.Apply(e.build().File(h.Name, shell.file))
	for _, refused := range []string{"1.36.5+k3s1", "1.33.13+k3s2"} {
		err := apply(refused)
		if err == nil {
			t.Fatalf("the host took %s", refused)
		}
		t.Log(err)
		expectMention(t, "the refusal", err.Error(), "k3s", "1.34", refused[:len("1.NN")])
		expect(t, h, "k3s --version | head -n 1 | cut -d' ' -f3", k3sVersion)
	}
	testkit.Succeed(t, apply("1.35.9+k3s1"))
	e.expectNode(h, map[string]any{"version": "1.35.9+k3s1"})
}
