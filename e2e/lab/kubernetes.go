//go:build e2e

package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// BusyboxImage has sh, httpd, wget, nslookup and the rest of BusyBox.
const BusyboxImage = "docker.io/library/busybox:lab"

// KubernetesRelease is one that conda-forge has, with the tags of the images that its kubeadm asks for.
type KubernetesRelease struct {
	Version, Pause, Etcd, CoreDNS string
}

// A lab starts with NewKubernetes. OldKubernetes is the minor release before it.
var (
	OldKubernetes = KubernetesRelease{Version: "1.33.4", Pause: "3.10", Etcd: "3.5.24-0", CoreDNS: "v1.12.0"}
	NewKubernetes = KubernetesRelease{Version: "1.34.3", Pause: "3.10.1", Etcd: "3.6.5-0", CoreDNS: "v1.12.1"}
)

const (
	containerdVersion = "2.3.4"
	runcPackage       = "runc=1.4.1"
	runcShim          = "/opt/lab/runc"
)

// Kubernetes is what a lab's nodes download: programs, packages and images.
type Kubernetes struct {
	// Vars are the inventory variables that point the roles at the downloads, and
	// fit the nodes to hosts with no cgroup controllers. They belong to the group all.
	Vars map[string]any

	lab     *Lab
	release KubernetesRelease
	// urls are those of the releases that are served.
	urls map[KubernetesRelease]string
	// programs is the folder of the release's own, and packages one with Debian's unpacked.
	programs, packages string
	aptURL             string
	// shim is the program in the folder runc.
	shim string
}

// Kubernetes serves the downloads of the Kubernetes roles on the bridge.
func (l *Lab) Kubernetes() *Kubernetes {
	l.t.Helper()
	apt := l.Provide("apt", l.Provide("debs", l.Provide("debian", l.Release), "iptables", "nftables", "haproxy"))
	k := &Kubernetes{
		lab:      l,
		urls:     map[KubernetesRelease]string{},
		packages: filepath.Join(apt, "root"),
		aptURL:   l.Serve("apt", filepath.Join(apt, "repository")),
		shim:     l.buildShim(),
	}
	k.Vars = map[string]any{
		"containerd_version": containerdVersion,
		"containerd_mirrors": map[string]string{"_default": "http://" + bridgeAddress},

		"kubernetes_cgroup_driver": "cgroupfs",
		"containerd_runc_options":  map[string]string{"BinaryName": runcShim},
		"containerd_cri_config":    map[string]bool{"disable_apparmor": true, "restrict_oom_score_adj": true},
		"kubelet_config": map[string]any{
			"cgroupsPerQOS": false, "enforceNodeAllocatable": []string{"none"},
			// How full the machine's disk is does not concern a test.
			"imageGCHighThresholdPercent": 100,
			"evictionHard":                map[string]string{"nodefs.available": "0%", "imagefs.available": "0%"},
		},
	}
	k.Offer("containerd", filepath.Join(l.Provide("containerd", containerdVersion), "release.tar.gz"))
	k.Offer("containerd_runc", filepath.Join(l.Provide("conda", runcPackage), "bin", "runc"))
	k.Offer("cni", filepath.Join(l.Provide("cni", l.Provide("conda", "cni-plugins=1.3.0")), "release.tar.gz"))

	k.image(BusyboxImage, nil)
	k.Use(NewKubernetes)
	return k
}

// Use points Vars at a release, and serves its programs. Those of earlier calls stay served.
func (k *Kubernetes) Use(release KubernetesRelease) {
	l := k.lab
	l.t.Helper()
	k.release, k.programs = release, filepath.Join(l.Provide("conda", "kubernetes="+release.Version), "bin")
	if k.urls[release] == "" {
		k.urls[release] = l.Serve("kubernetes-"+release.Version, k.programs)
		// The Job by which kubeadm checks a cluster runs "pause -v".
		k.image("registry.k8s.io/pause:"+release.Pause, []string{"sh", "-c", "[ $0 != -v ] || exit 0; trap exit TERM; sleep 999999 & wait"})
	}
	checksums := map[string]string{}
	for _, name := range []string{"kubeadm", "kubectl", "kubelet", "kube-apiserver", "kube-controller-manager", "kube-proxy", "kube-scheduler"} {
		checksums[name] = l.describe("", filepath.Join(k.programs, name)).Digest
	}
	k.Vars["kubernetes_version"] = release.Version
	k.Vars["kubernetes_download_url"] = k.urls[release]
	k.Vars["kubernetes_checksums"] = checksums
}

func (l *Lab) buildShim() string {
	l.t.Helper()
	program := filepath.Join(l.dir, "runc")
	output(l.t, exec.Command("go", "build", "-tags=e2e", "-buildvcs=false", "-ldflags=-s -w", "-o", program,
		"github.com/rolec/rolec/e2e/lab/runc"))
	return l.read(program)
}

// Offer serves a file, and sets the variables PREFIX_url and PREFIX_checksum to it.
func (k *Kubernetes) Offer(prefix, file string) {
	k.lab.t.Helper()
	digest := k.lab.describe("", file).Digest
	k.Vars[prefix+"_checksum"] = digest
	k.Vars[prefix+"_url"] = k.lab.Serve(prefix+"-"+digest[len(digest)-8:], file)
}

// ServeKubeadmImages adds the images that kubeadm pulls for the kubernetes_version in Vars, under the
// names that it asks for. They hold the programs of the release in use, and this etcd with its etcdctl.
func (k *Kubernetes) ServeKubeadmImages(etcd string) {
	k.lab.t.Helper()
	registry, tag := "registry.k8s.io/", fmt.Sprint(":v", k.Vars["kubernetes_version"])
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		k.image(registry+name+tag, nil, filepath.Join(k.programs, name))
	}
	k.image(registry+"kube-proxy"+tag, nil, filepath.Join(k.programs, "kube-proxy"), filepath.Join(k.packages, "usr/sbin/xtables-nft-multi"))
	k.image(registry+"etcd:"+k.release.Etcd, nil, etcd, etcd+"ctl")
	// This CoreDNS is older than the "disable" option of kubeadm's Corefile.
	k.image(registry+"coredns/coredns:"+k.release.CoreDNS,
		[]string{"sh", "-c", `grep -v '^ *disable ' "$1" >/dev/shm/Corefile; exec coredns -conf /dev/shm/Corefile`},
		filepath.Join(k.lab.Provide("conda", "coredns=1.8.4"), "bin", "coredns"))
}

// ServeHAProxyImage adds an image with Debian's haproxy, and returns its name.
func (k *Kubernetes) ServeHAProxyImage() string {
	k.lab.t.Helper()
	const reference = "docker.io/library/haproxy:lab"
	k.image(reference, nil, filepath.Join(k.packages, "usr/sbin/haproxy"))
	return reference
}

func (k *Kubernetes) image(reference string, entrypoint []string, programs ...string) {
	l := k.lab
	l.t.Helper()
	layer := l.Provide("layer", append([]string{l.Provide("debian", l.Release), k.packages}, programs...)...)
	l.publish(reference, filepath.Join(layer, "layer.tar"), entrypoint)
}

const nodeUnit = `[Unit]
DefaultDependencies=no
After=systemd-journald.service
Before=sysinit.target

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/sh /opt/lab/node.sh

[Install]
WantedBy=sysinit.target
`

// Prepare makes hosts that have not booted fit to be nodes. One that has its
// address by then also gets a default route, to the bridge.
func (k *Kubernetes) Prepare(hosts ...*Host) {
	k.lab.t.Helper()
	for _, h := range hosts {
		switch h.system {
		case Debian:
			h.WriteFile("/etc/apt/sources.list.d/lab.list", "deb [trusted=yes] "+k.aptURL+" ./\n", 0o644)
		case Flatcar:
			// Its image has crictl, which only nodes need.
			h.ship("/usr/bin/crictl", h.lab.read(h.lab.Provide("crictl", "1.34.0"), "crictl"), 0o755)
		case FCOS:
		}
		// CoreDNS needs a server to forward to. None listens there.
		h.WriteFile("/etc/resolv.conf", "nameserver "+bridgeAddress+"\n", 0o644)
		if l := h.lab; l.Release == "bookworm" {
			// Upstream's runc is static. conda-forge's needs a newer libseccomp than Debian 12 has.
			library, err := os.ReadFile(filepath.Join(l.Provide("conda", runcPackage), "lib", "libseccomp.so.2"))
			l.check(err)
			h.ship("/usr/local/lib/libseccomp.so.2.6", string(library), 0o644)
			h.Run("ldconfig")
		}
		h.WriteFile(runcShim, k.shim, 0o755)
		h.WriteFile("/opt/lab/node.sh", h.labScript("node.sh"), 0o644)
		h.WriteFile("/etc/systemd/system/lab-node.service", nodeUnit, 0o644)
		h.WriteFile("/etc/systemd/system-preset/40-lab-node.preset", "enable lab-node.service\n", 0o644)
		h.Run("systemctl enable lab-node.service")
	}
}
