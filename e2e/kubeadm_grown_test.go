//go:build e2e && full

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestKubeadmGrownBehindProxies(t *testing.T) {
	testGrownCluster(newKubeadmCluster(t, cloudInit), 6442)
}

// With no proxy and no load balancer, the API's endpoint is the host that is rebuilt.
func TestKubeadmGrownBehindItsFirstHost(t *testing.T) {
	c := newKubeadmCluster(t, cloudInit)
	c.write("site.yml", "- {hosts: control_plane, become: true, gather_facts: false, roles: [kubeadm_control_plane]}\n")
	c.Vars["kubernetes_api_endpoint"] = c.controlPlanes[0].Address + ":6443"
	testGrownCluster(c, 6443)
}

// testGrownCluster founds a cluster on one host, grows it, and rebuilds that host from its first config.
func testGrownCluster(c *kubeadmCluster, apiPort int) {
	t, cp1, cp2, cp3 := c.t, c.controlPlanes[0], c.controlPlanes[1], c.controlPlanes[2]
	c.workers = nil
	c.list(cp1)
	firstConfig := c.build().File("cp1", "user-data")
	cp1.Seed(firstConfig)
	cp1.Start()
	c.list(cp1, cp2, cp3)
	c.rollOut(c.deployer(cp2, cp3), "--limit=cp2,cp3").expect("changed changed")
	identity := cp2.Await(clusterIdentity)

	t.Log("the first host is rebuilt, and reaches no API")
	rule := fmt.Sprint("ipproto tcp dport ", apiPort, " prohibit")
	cp1.Rebuild()
	c.Prepare(cp1)
	cp1.Run("ip rule add " + rule)
	cp1.Seed(firstConfig)
	cp1.Start()
	cp1.Await("grep 'not founding a cluster: another member calls' /var/log/kubeadm/errors.log")
	expect(t, cp1, "ls -A /etc/kubernetes/manifests", "")

	t.Log("it reaches a survivor's, and joins")
	cp1.Run("ip rule del " + rule)
	cp1.Await("grep 'removing the stale voter' /var/log/kubeadm/output.log")
	cp1.Await("test -e /var/lib/kubelet/kubeadm-joined")
	awaitBootUnit(cp1)
	if members := cp2.Await(etcdMembers); strings.Count(members, "peerURLs") != 3 || strings.Contains(members, "isLearner") {
		t.Errorf("etcd's members: %s", members)
	}
	expect(t, cp1, "iptables -t nat -S OUTPUT | grep -c DNAT || :", "0")
	if got := cp1.Await(strings.Replace(clusterIdentity, "get", fmt.Sprintf("--server https://%s:%d get", cp1.Address, apiPort), 1)); got != identity {
		t.Errorf("cp1 serves the cluster %s, want %s", got, identity)
	}
}
