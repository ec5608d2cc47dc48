package examples_test

import "testing"

func TestK3sGroupFitsAWS(t *testing.T) {
	p := open(t, "k3s")
	for _, system := range []string{"debian-13", "el-9", "flatcar", "fcos"} {
		p.rolec("build", "--strict", "--group", "workers", "--platform", system, "--target", "ignition,cloud-init",
			"-e", "k3s_agent_images=true k3s_agent_external_cloud_provider=true k3s_agent_flannel_interface=eth1")
		for _, file := range []string{"config.ign", "user-data"} {
			size := len(p.read("out", "workers", file))
			if t.Logf("%s: %s has %d bytes", system, file, size); size > maxUserData {
				t.Errorf("%s: %s has %d bytes, want at most %d", system, file, size, maxUserData)
			}
		}
	}
}
