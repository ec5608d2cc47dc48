package filetree

import "testing"

func TestHolds(t *testing.T) {
	for _, test := range []struct {
		tree, name     string
		holds, overlap bool
	}{
		{"/etc", "/etc/", true, true},
		{"/", "/etc", true, true},
		{"/etc/a", "/etc", false, true},
		{"/etc", "/etcd", false, false},
	} {
		if Holds(test.tree, test.name) != test.holds || Overlap(test.tree, test.name) != test.overlap {
			t.Errorf("wrong answer for %+v", test)
		}
	}
}
