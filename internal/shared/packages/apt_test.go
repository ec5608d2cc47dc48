package packages

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

func TestEachAptPlatformHasItsRelease(t *testing.T) {
	for _, name := range platform.Names() {
		found, _ := platform.Find(name)
		if found.OS == nil || found.OS.Packages != platform.Apt {
			continue
		}
		for arch := range platform.Machines {
			r := Of(&artifacts.Needs{Program: &ir.Program{
				Host: ir.Host{Platform: name, Arch: arch}, Offline: ir.Offline{Packages: []ir.DeclaredPackage{{Name: "web"}}},
			}})
			if len(r.Sources) < 3 || len(r.Sources) > 4 || r.Sources[0].Parts[0] != found.OS.Release || r.Obstacle != nil {
				t.Errorf("%s on %s has %q, and the obstacle %v", name, arch, r.DescribeSources(), r.Obstacle)
			}
		}
	}
}
