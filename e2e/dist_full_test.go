//go:build e2e && full

package e2e

import (
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

func TestDist(t *testing.T) {
	t.Parallel()
	// The tag is higher than any that the commit already has.
	const version = "1.999.0-rc.1"
	clone := newClone(t)
	clone.run("git tag v" + version + "; make dist")
	dist := folder{t, filepath.Join(clone.dir, "dist")}

	var want []string
	for _, end := range []string{"amd64.deb", "arm64.deb", "darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "linux_amd64.tar.gz", "linux_arm64.tar.gz"} {
		want = append(want, "rolec_"+version+"_"+end+": OK")
	}
	sums := dist.run("cat SHA256SUMS")
	if got := dist.run("LC_ALL=C sha256sum -c SHA256SUMS"); got != strings.Join(want, "\n") {
		t.Fatalf("the checksums give:\n%s", got)
	}

	dist.run(`for archive in *.tar.gz; do tar -xf "$archive"; done`)
	for _, arch := range []string{"amd64", "arm64"} {
		linux, darwin := "rolec_"+version+"_linux_"+arch, "rolec_"+version+"_darwin_"+arch
		expectStatic(t, filepath.Join(dist.dir, linux, "rolec"), arch)
		expectMachO(t, filepath.Join(dist.dir, darwin, "rolec"), arch)
		for _, name := range []string{linux, darwin} {
			dist.run(`cd "$1"; for file in LICENSE README.md completions/rolec.bash completions/_rolec completions/rolec.fish; do test -s $file; done`, name)
			expectNotices(t, filepath.Join(dist.dir, name))
		}
		deb := "rolec_" + version + "_" + arch + ".deb"
		dist.run(`dpkg-deb --fsys-tarfile "$1" | tar -xO ./usr/bin/rolec | cmp - "$2/rolec"`, deb, linux)
		if got := dist.run(`dpkg-deb --show --showformat '${Version} ${Architecture}' "$1"`, deb); got != "1.999.0~rc.1 "+arch {
			t.Errorf("%s says that it is %s", deb, got)
		}
	}
	if got := dist.run("./*_linux_" + runtime.GOARCH + "/rolec version"); got != "rolec v"+version {
		t.Errorf("a release calls itself %q", got)
	}

	other := folder{t, t.TempDir()}
	if again := other.run(`umask 077; git clone --quiet "file://$1" .; TZ=Asia/Tokyo GOMAXPROCS=1 make dist >&2; cat dist/SHA256SUMS`, clone.dir); again != sums {
		t.Errorf("another clone gives other bytes:\n%s\nwant:\n%s", again, sums)
	}
	if got := other.run("rm -rf .git; make VERSION=v7.0.0 >&2; bin/rolec version"); got != "rolec v7.0.0" {
		t.Errorf("a build that was given its version calls itself %q", got)
	}
	other.run("make dist 2>&1 | grep -F '(devel) is no version to release'")
}

func expectStatic(t *testing.T, program, arch string) {
	file, err := elf.Open(program)
	testkit.Succeed(t, err)
	defer file.Close()
	dynamic := slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC })
	if dynamic || file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch] {
		t.Errorf("%s is for %s; dynamic: %v", program, file.Machine, dynamic)
	}
}

// expectMachO allows the libraries of macOS itself, which has no static programs.
func expectMachO(t *testing.T, program, arch string) {
	file, err := macho.Open(program)
	testkit.Succeed(t, err)
	defer file.Close()
	libraries, err := file.ImportedLibraries()
	testkit.Succeed(t, err)
	foreign := slices.ContainsFunc(libraries, func(name string) bool {
		return !strings.HasPrefix(name, "/usr/lib/") && !strings.HasPrefix(name, "/System/Library/")
	})
	if foreign || file.Cpu != map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[arch] {
		t.Errorf("%s is for %s, and needs %v", program, file.Cpu, libraries)
	}
}

// expectNotices looks for the licence of each module that the program itself says that it has.
func expectNotices(t *testing.T, dir string) {
	info, err := buildinfo.ReadFile(filepath.Join(dir, "rolec"))
	testkit.Succeed(t, err)
	notices, titles := testkit.Read(t, filepath.Join(dir, "THIRD-PARTY-NOTICES")), []string{info.GoVersion}
	for _, module := range info.Deps {
		titles = append(titles, module.Path+"@"+module.Version)
	}
	for _, title := range titles {
		if !strings.Contains(notices, "\n======== "+title+": ") {
			t.Errorf("%s has no notice for %s", dir, title)
		}
	}
}
