package platform

import "testing"

func TestDetect(t *testing.T) {
	for _, c := range []struct{ id, version, variant, want string }{
		{"debian", "13.1", "", "debian-13"},
		{"debian", "130", "", ""},
		{"debian", "", "", ""},
		{"ubuntu", "24.04", "", "ubuntu-24.04"},
		{"rhel", "9.6", "", "rhel-9"},
		{"rocky", "10.0", "", "rocky-10"},
		{"ol", "9.5", "server", "el-9"},
		{"fedora", "43", "cloud", "fedora-43"},
		{"fedora", "43", "coreos", "fcos"},
		{"fedora", "41", "cloud", ""},
		{"flatcar", "4230.2.0", "", "flatcar"},
		{"alpine", "3.22", "", ""},
	} {
		if got := Detect(c.id, c.version, c.variant); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
