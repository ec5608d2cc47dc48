package packages

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

func TestEachDnfPlatformHasItsRelease(t *testing.T) {
	for _, name := range platform.Names() {
		found, _ := platform.Find(name)
		if found.OS == nil || found.OS.Packages != platform.Dnf || found.OS.Clones != nil {
			continue
		}
		for arch, machine := range platform.Machines {
			r := Of(&artifacts.Needs{Program: &ir.Program{
				Host: ir.Host{Platform: name, Arch: arch}, Offline: ir.Offline{Packages: []ir.DeclaredPackage{{Name: "web"}}},
			}})
			if len(r.Sources) == 0 || r.Obstacle != nil {
				t.Errorf("%s on %s has %q, and the obstacle %v", name, arch, r.DescribeSources(), r.Obstacle)
			}
			for _, source := range r.Sources {
				if source.Disabled || !strings.Contains(source.URL, machine) || !strings.Contains(source.URL, found.OS.MajorVersion) {
					t.Errorf("%s on %s has %s", name, arch, source)
				}
			}
		}
	}
}
