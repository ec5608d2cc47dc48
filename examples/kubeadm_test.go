package examples_test

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/base/platform"
)

// The roles must leave room for what users add, such as a key.
func TestKubeadmWorkersFitAWS(t *testing.T) {
	p := open(t, "kubeadm")
	const key = `{ssh_keys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHq0bT8uYw3xK5mRj1VdZc7pLe9sNf2GhAo4iXyB6tDk admin@example.com"]}`
	for _, system := range platform.Names() {
		p.rolec("build", "--strict", "--group", "workers", "--platform", system, "--target", "ignition,cloud-init", "-e", key)
		for _, file := range []string{"config.ign", "user-data"} {
			if size := len(p.read("out", "workers", file)); size > maxUserData {
				t.Errorf("%s: %s has %d bytes, want at most %d", system, file, size, maxUserData)
			}
		}
		if script := ignitionBootScript(t, p.read("out", "workers", "config.ign")); !strings.Contains(script, "kubeadm join") {
			t.Errorf("%s: config.ign does not hold the join itself", system)
		}
	}
}

// Bare in YAML, these would reach the kubelet and kubeadm as booleans and numbers.
func TestKubeadmSettingsKeepTheirStrings(t *testing.T) {
	p := open(t, "kubeadm")
	p.rolec("build", "--limit", "cp1", "--target", "shell", "-e",
		`{kubelet_config: {a: "y"}, kubeadm_control_plane_config: {b: "1e9"}, kubeadm_control_plane_proxy_config: {c: "089"}}`)
	script := string(p.read("out", "cp1", "apply.sh"))
	for _, field := range []string{`"a": "y"`, `"b": "1e9"`, `"c": "089"`} {
		if !strings.Contains(script, field) {
			t.Errorf("apply.sh lacks %s", field)
		}
	}
}
