//go:build e2e && full

package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// rotation takes secrets through their steps, in a project that is a git repository.
type rotation struct {
	deployer
	names []string
}

func newRotation(d deployer, names ...string) rotation {
	r := rotation{d, names}
	r.git("init", "--quiet")
	r.git("add", ".")
	r.git("commit", "--quiet", "--message=Before")
	return r
}

func (r rotation) git(args ...string) {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=lab", "-c", "user.email=lab@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

// take commits a step.
func (r rotation) take(step int) {
	r.t.Helper()
	said := r.rolec(append([]string{"secrets", "rotate"}, r.names...)...)
	expectMention(r.t, "rotate's answer", said, fmt.Sprintf("took step %d of 3", step))
	r.t.Log(time.Now().Format(time.TimeOnly), said)
	r.git("commit", "--quiet", "--all", fmt.Sprint("--message=Step ", step))
}

// expectRefusal has three hosts refuse the revision, and none of them restart a unit.
func (r rotation) expectRefusal(hosts []*lab.Host, unit string) {
	r.t.Helper()
	process := "systemctl show --value --property=MainPID " + unit
	var before []string
	for _, h := range hosts {
		before = append(before, h.Run(process))
	}
	r.start().expect("refused refused refused", "cannot take this revision")
	for i, h := range hosts {
		expect(r.t, h, process, before[i])
	}
}

// lend copies files of secrets/, as they are now, to a folder of a host.
func (r rotation) lend(h *lab.Host, dir string, files ...string) {
	for _, file := range files {
		h.WriteFile(dir+"/"+file, testkit.Read(r.t, r.dir, "secrets", file), 0o600)
	}
}

// expectStatus checks the HTTP status of a request, which is 000 if there is none.
func expectStatus(t *testing.T, h *lab.Host, what, curlArguments, want string) {
	t.Helper()
	if got := h.Run("curl -s --http1.1 --max-time 30 -o /dev/null -w '%{http_code}' " + curlArguments + " || true"); got != want {
		t.Errorf("%s got the status %s, want %s", what, got, want)
	}
}

func TestRotatingEtcdsCA(t *testing.T) {
	t.Parallel()
	d, hosts := rollOutEtcd(t, etcdAlone)
	r, first := newRotation(d, "etcd/ca"), hosts[0]
	// The writer asks all three, so that it goes on while its own member restarts.
	w := startWrites(t, first, `etcdctl --dial-timeout=1s --command-timeout=2s \
		--endpoints=https://192.168.122.$((11 + n % 3)):2379 put /written/$n yes`, 300*time.Millisecond)
	first.Run("cp -a /etc/etcd/pki /run/old")
	rollOut := func(oldCertificateGets string) {
		t.Helper()
		r.start().expect("changed changed changed")
		expectOneDownAtATime(t, hosts)
		for _, h := range hosts {
			h.Await("etcdctl endpoint health --cluster")
			expect(t, h, "cat /etc/etcd/pki/ca.crt", strings.TrimSpace(testkit.Read(t, r.dir, "secrets/etcd/ca.crt")))
			for _, port := range []int{2379, 2380} {
				expectStatus(t, first, "the old CA's certificate",
					fmt.Sprintf("--cacert /etc/etcd/pki/ca.crt --cert /run/old/member.crt --key /run/old/member.key https://%s:%d/version", h.Address, port), oldCertificateGets)
			}
		}
		w.awaitWrite()
	}
	const member = "cat /etc/etcd/pki/member.crt"
	fromOld := first.Run(member)

	r.take(1)
	r.take(2)
	r.expectRefusal(hosts, "etcd")
	r.git("revert", "--no-edit", "HEAD")
	rollOut("200")

	r.take(2)
	rollOut("200")
	fromNew := first.Run(member)
	first.Run("! openssl verify -CAfile /run/old/ca.crt /etc/etcd/pki/member.crt")

	r.git("revert", "--no-edit", "HEAD")
	rollOut("200")
	expect(t, first, member, fromOld)

	r.take(2)
	r.take(3)
	r.expectRefusal(hosts, "etcd")
	r.git("checkout", "--quiet", "HEAD~")
	rollOut("200")
	expect(t, first, member, fromNew)
	r.git("checkout", "--quiet", "-")
	rollOut("000")

	r.start().expect("unchanged unchanged unchanged")
	w.expectNoneLost("etcdctl get --keys-only --prefix /written/", 30)
}

func TestRotatingKubernetes(t *testing.T) {
	k := newKubernetesExample(t)
	k.deploy("worker1", "worker2")
	hosts := slices.Concat(k.nodes(shell, "cp", 1), k.nodes(shell, "worker", 2))
	cp, d := hosts[0], k.deployer(hosts...)
	d.start().expect("changed changed changed")
	expectWorkingCluster(t, cp, hosts)

	const (
		api       = " https://127.0.0.1:6443/api"
		trusting  = "--cacert /etc/kubernetes/admin/ca.crt "
		admin     = trusting + "--cert /etc/kubernetes/admin/client.crt --key /etc/kubernetes/admin/client.key"
		inPod     = asAdmin + "exec client -- cat /var/run/secrets/kubernetes.io/serviceaccount/"
		container = asAdmin + "get pod web client -o 'jsonpath={..containerID}'"
	)
	r := newRotation(d, "etcd/ca", "kubernetes/ca", "kubernetes/front-proxy-ca", "kubernetes/service-account")
	expectAnswered, containers := askService(t, cp, hosts[1:]), cp.Run(container)
	w := startWrites(t, cp, `curl -fsS --max-time 5 `+admin+` -H 'Content-Type: application/json' \
		-d '{"metadata": {"name": "written-'$n'"}}'`+api+"/v1/namespaces/default/configmaps", time.Second)

	// What was issued before the rotation, and a server for each that must turn it away at the end.
	cp.Run("mkdir -p /run/old/etcd /run/old/kubernetes")
	old := func(name string) string {
		r.lend(cp, "/run/old", name+".crt", name+".key")
		return fmt.Sprintf("--cert /run/old/%s.crt --key /run/old/%[1]s.key ", name)
	}
	oldAdmin, oldProxy, oldToken := old("kubernetes/admin"), old("kubernetes/front-proxy-client")+"-H 'X-Remote-User: ada' -H 'X-Remote-Group: system:masters' ", cp.Await(inPod+"token")
	requests := []struct{ what, arguments, refusal string }{
		{"the old certificate, at the API server", trusting + oldAdmin + api, "401"},
		{"the old certificate, at a kubelet", trusting + oldAdmin + "https://" + hosts[1].Address + ":10250/pods", "401"},
		{"the old certificate, at the scheduler", "--insecure " + oldAdmin + "https://127.0.0.1:10259/metrics", "401"},
		{"the old front proxy, at the API server", trusting + oldProxy + api, "401"},
		{"the old front proxy, at the controller manager", "--insecure " + oldProxy + "https://127.0.0.1:10257/metrics", "401"},
		{"the old certificate, at etcd", "--cacert /etc/etcd/pki/ca.crt " + old("etcd/kube-apiserver") + "https://127.0.0.1:2379/version", "000"},
		{"the old token", trusting + "-H 'Authorization: Bearer " + oldToken + "'" + api, "401"},
	}

	// rollOut also does what rotate says to, and has the kubeconfig from the step before still work.
	cp.WriteFile("/run/held.conf", r.rolec("secrets", "kubeconfig"), 0o600)
	rollOut := func(oldIsDropped bool) {
		t.Helper()
		r.start().expect("changed changed changed")
		expectWorkingCluster(t, cp, hosts)
		cp.Run("kubectl --kubeconfig=/run/held.conf --cache-dir=/run/kubectl get nodes")
		cp.WriteFile("/run/held.conf", r.rolec("secrets", "kubeconfig"), 0o600)
		cp.Run(inPod + "ca.crt >/run/pod-ca.crt")
		expectStatus(t, cp, "the pod", `--cacert /run/pod-ca.crt -H "Authorization: Bearer $(`+inPod+`token)"`+api, "200")
		cp.Await(inPod + "ca.crt | cmp - /etc/kubernetes/admin/ca.crt")
		for _, request := range requests {
			want := "200"
			if oldIsDropped {
				want = request.refusal
			}
			expectStatus(t, cp, request.what, request.arguments, want)
		}
		w.awaitWrite()
		t.Log(time.Now().Format(time.TimeOnly), "the cluster works")
	}

	r.take(1)
	rollOut(false)
	r.take(2)
	rollOut(false)
	r.git("revert", "--no-edit", "HEAD")
	rollOut(false)

	r.take(2)
	r.take(3)
	r.expectRefusal(hosts, "kubelet")
	r.git("checkout", "--quiet", "HEAD~")
	rollOut(false)
	expectSignedByFirstCA(cp)
	// A token's header names its key.
	cp.Await(inPod + "token | grep -vF " + strings.Split(oldToken, ".")[0])
	r.git("checkout", "--quiet", "-")
	rollOut(true)

	expect(t, cp, container, containers)
	expectAnswered()
	w.expectNoneLost(asAdmin+"get configmaps -o name", 30)
}

// expectSignedByFirstCA has the controller manager sign a request.
func expectSignedByFirstCA(cp *lab.Host) {
	cp.Run(`openssl x509 -in /etc/kubernetes/admin/ca.crt -out /run/first.crt
		openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /run/ada.key -out /run/ada.csr -subj /CN=ada
		printf '%s\n' 'apiVersion: certificates.k8s.io/v1' 'kind: CertificateSigningRequest' 'metadata: {name: ada}' \
			"spec: {signerName: kubernetes.io/kube-apiserver-client, usages: [client auth], request: $(base64 -w0 /run/ada.csr)}" |
			` + asAdmin + "create -f -\n" + asAdmin + "certificate approve ada")
	cp.Await(asAdmin + "get csr ada -o 'jsonpath={.status.certificate}' | base64 -d | openssl verify -CAfile /run/first.crt")
}
