package lockfile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/testkit"
)

func TestSetsKeepTheirOwnPackages(t *testing.T) {
	pin := func(name, version, origin string) lockfile.Package {
		return lockfile.Package{Name: name, Version: version, Arch: "all", Digest: "sha256:" + strings.Repeat(version, 64), Origin: origin, Path: name + version + ".deb"}
	}
	var lock lockfile.Lock
	for key, lib := range map[string]lockfile.Package{"000012": pin("lib", "1", "http://a"), "1e3": pin("lib", "2", "http://a"), "c": pin("lib", "2", "http://b")} {
		lock.PinPackages("debian-13/amd64", key, lockfile.PackageSet{Wants: []string{"web"}, Sources: []string{"s"}, Packages: []lockfile.Package{lib, pin("web", "3", "http://a")}})
	}
	text, err := lock.Marshal()
	testkit.Succeed(t, err)
	read, err := parse(string(text))
	testkit.Succeed(t, err)
	if diff := cmp.Diff(lock.Packages, read.Packages); diff != "" || strings.Count(string(text), "web 3 all") != 1 {
		t.Errorf("(-written +read):\n%s\n%s", diff, text)
	}
	for _, harm := range [][3]string{
		{"web 3 all", "www 3 all", "the package web has 0 pins"},
		{"sha256:3", "sha256:../3", "is not valid"},
		{" c:", " ../c:", "does not name a set"},
	} {
		if _, err := parse(strings.Replace(string(text), harm[0], harm[1], 1)); err == nil || !strings.Contains(err.Error(), harm[2]) {
			t.Errorf("with %q: got %v, want %q", harm[1], err, harm[2])
		}
	}
}
