package examples_test

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

// keysOf lists the private keys and tokens that are in a host's apply.sh, which
// has all that its boot configs have, as plain text.
func (p project) keysOf(host string, args ...string) (names []string) {
	script := p.build(host, "shell", "apply.sh", args...)
	testkit.Succeed(p.t, fs.WalkDir(os.DirFS(p.dir), "secrets", func(name string, entry fs.DirEntry, err error) error {
		if name == "secrets/.versions" { // With one revision, it has only copies of the rest.
			return fs.SkipDir
		} else if err != nil || entry.IsDir() || !strings.HasSuffix(name, "key") {
			return err
		}
		// A PEM file starts as all of its kind do, but ends in its own way.
		lines := bytes.Fields(bytes.Split(p.read(name), []byte("-----END"))[0])
		if bytes.Contains(script, lines[len(lines)-1]) {
			names = append(names, strings.TrimPrefix(name, "secrets/"))
		}
		return nil
	}))
	return names
}

func TestHostsGetOnlyTheKeysThatTheyNeed(t *testing.T) {
	p := open(t, "kubernetes")
	p.rolec("build", "--target", "shell")
	for host, want := range map[string][]string{
		"worker1": {"kubernetes/kube-proxy.key", "kubernetes/worker1/kubelet.key"},
		"cp1": {
			"etcd/cp1/member.key", "etcd/kube-apiserver.key",
			"kubernetes/admin.key", "kubernetes/apiserver-kubelet-client.key", "kubernetes/ca.key",
			"kubernetes/cp1/apiserver.key", "kubernetes/cp1/kubelet.key", "kubernetes/encryption-key",
			"kubernetes/front-proxy-client.key", "kubernetes/kube-controller-manager.key", "kubernetes/kube-proxy.key",
			"kubernetes/kube-scheduler.key", "kubernetes/service-account.key", "kubernetes/skydns.key",
		},
	} {
		if diff := cmp.Diff(want, p.keysOf(host)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", host, diff)
		}
	}
	if keys := p.keysOf("cp1", "-e", "control_plane_signs_certificates=false"); slices.ContainsFunc(keys, isOfCA) {
		t.Errorf("a control plane that signs nothing has %v", keys)
	}
}

func TestNoWorkerOrEtcdMemberGetsTheKeyOfACA(t *testing.T) {
	each(t, func(t *testing.T, name string) {
		p := open(t, name)
		p.rolec("build", "--target", "shell")
		hosts, err := fs.Glob(os.DirFS(p.dir), "out/*/apply.sh")
		testkit.Succeed(t, err)
		if _, err := fs.Stat(os.DirFS(p.dir), "secrets"); err != nil {
			return
		}
		for _, script := range hosts {
			if host := strings.Split(script, "/")[1]; !strings.HasPrefix(host, "cp") {
				if keys := p.keysOf(host); slices.ContainsFunc(keys, isOfCA) {
					t.Errorf("%s has %v", host, keys)
				}
			}
		}
	})
}

func isOfCA(key string) bool { return strings.HasSuffix(key, "ca.key") }

func TestRotationsThatWouldBreakAClusterAreRefused(t *testing.T) {
	for example, names := range map[string][]string{
		"kubernetes": {"kubernetes/encryption-key"},
		"kubeadm":    {"kubernetes/ca", "kubernetes/etcd-ca", "kubernetes/front-proxy-ca", "kubernetes/service-account"},
	} {
		p := open(t, example)
		p.rolec("secrets", "generate")
		lock := p.read("rolec.lock")
		var log strings.Builder
		status := cli.Run(append([]string{"secrets", "rotate", "-C", p.dir}, names...), &log, &log)
		if status != 1 || strings.Count(log.String(), " cannot be rotated: ") != len(names) || !bytes.Equal(lock, p.read("rolec.lock")) {
			t.Errorf("%s: rotate exited with %d:\n%s", example, status, &log)
		}
	}
}
