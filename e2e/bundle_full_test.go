//go:build e2e && full

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func TestKubernetesFromBundle(t *testing.T) {
	k := newKubernetesExample(t)
	k.deploy("cp1", "worker1")
	k.vars["rolec_images"] = []string{lab.BusyboxImage}
	k.vars["rolec_preinstalled_packages"] = k.ImagePackages()
	hosts := append(k.nodes(shell, "cp", 1), k.nodes(shell, "worker", 1)...)
	cp, worker := hosts[0], hosts[1]
	k.saveVars()
	_, err := k.Rolec(append([]string{"fetch", "--no-packages", "-C", k.dir}, k.downloads.Mirrors()...)...)
	testkit.Succeed(t, err)
	k.StopServer()

	pack := func() string {
		k.saveVars()
		return packBundle(t, k.Lab, k.dir, "--packages", k.Debs("iptables", "nftables", "haproxy"))
	}
	archive := pack()
	lab.Boot(hosts...)
	for _, h := range hosts {
		mountBundle(h, archive)
		installBundle(h)
	}
	expectWorkingCluster(t, cp, hosts)
	const pinned = "ctr -n k8s.io images list -q 'labels.\"io.cri-containerd.pinned\"==pinned' | grep -c -e busybox:lab -e pause:3"
	for _, h := range hosts {
		expect(t, h, pinned, "2")
		expectChangedTasks(t, installBundle(h))
	}
	// The ordinary script finds nothing to do, and so needs no server.
	expectRestarts(t, hosts, k.build())

	worker.Run("ctr -n k8s.io images remove --sync " + lab.BusyboxImage)
	expectChangedTasks(t, installBundle(worker), "Import the bundle's images, if containerd is running")
	expect(t, worker, pinned, "2")

	client := worker.Run("pgrep -f '^sleep 999999'")
	k.vars["kubelet_extra_args"] = []string{"--v=1"}
	mountBundle(worker, pack())
	expectChangedTasks(t, installBundle(worker), "kubelet : Write the unit", "kubelet : Restart kubelet")
	expectWorkingCluster(t, cp, hosts)
	expect(t, worker, "pgrep -f '^sleep 999999'", client)
}

// A unit needs this image as it starts, in the same flush that first starts containerd.
// It names the image by both tag and digest, and ctr finds only that very name.
func TestImageForAUnitFromBundle(t *testing.T) {
	t.Parallel()
	k := newKubernetesExample(t)
	k.write("site.yml", "- {hosts: worker1, become: true, gather_facts: false, roles: [containerd, api_proxy]}\n")
	haproxy := k.downloads.ServeHAProxyImage()
	k.vars["kubernetes_api_endpoint"] = "127.0.0.1:6443"
	k.vars["api_proxy_from_image"], k.vars["api_proxy_image"] = true, haproxy
	h := k.nodes(shell, "worker", 1)[0]
	mirrors := k.downloads.Mirrors()
	fetch := func(flags ...string) string {
		k.saveVars()
		out, err := k.Rolec(slices.Concat([]string{"fetch", "--no-packages", "-C", k.dir}, flags)...)
		testkit.Succeed(t, err)
		return out
	}
	fetch(mirrors...)
	haproxy += "@" + regexp.MustCompile(`haproxy:lab\s+(sha256:\w+)`).FindStringSubmatch(fetch("--list"))[1]
	k.vars["api_proxy_image"] = haproxy
	fetch(mirrors...)
	k.StopServer()

	lab.Boot(h)
	mountBundle(h, packBundle(t, k.Lab, k.dir))
	installBundle(h)
	expect(t, h, "systemctl show --property=SubState,NRestarts api-proxy | sort | xargs", "NRestarts=0 SubState=running")
	expectChangedTasks(t, installBundle(h))

	const restore, label = "Import the bundle's images, if containerd is running", "io.cri-containerd.pinned"
	h.Run("ctr -n k8s.io images remove --sync registry.k8s.io/pause:3.10.1")
	expectChangedTasks(t, installBundle(h), restore)
	expect(t, h, "ctr -n k8s.io images check -q | grep -c pause:3", "1")

	h.Run("ctr -n api-proxy images label " + haproxy + " " + label + "=no")
	expectChangedTasks(t, installBundle(h), restore)
	expect(t, h, `ctr -n api-proxy images list -q 'labels."`+label+`"==pinned' | sort`, haproxy+"\n"+strings.Replace(haproxy, ":lab@", "@", 1))
}
