package roles_test

import (
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/shared/warning"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/roles"
	"github.com/rolec/rolec/targets/shell"
)

// pins are the roles' tables of releases. A checksum's key holds a version and an architecture.
type pins struct {
	Releases   map[string]struct{ Containerd, Pause, Etcd, CoreDNS string } `yaml:"kubernetes_releases"`
	Kubernetes map[string]map[string]string                                 `yaml:"kubernetes_pinned_checksums"`
	K3s        map[string]map[string]string                                 `yaml:"k3s_agent_pinned_checksums"`
	Containerd map[string]string                                            `yaml:"containerd_pinned_checksums"`
	Etcd       map[string]string                                            `yaml:"etcd_pinned_checksums"`
}

func readPins(t *testing.T) (p pins) {
	for _, file := range []string{"kubernetes_common/vars/main/releases.yml", "k3s_agent/vars/main.yml", "containerd/vars/main.yml", "etcd/vars/main.yml"} {
		decode(t, roles.FS, file, &p)
	}
	return p
}

var versionInKey = regexp.MustCompile(`\d+\.\d+\.\d+(\+k3s\d+)?`)

// versions lists those in a table's keys, oldest first.
func versions[V any](table map[string]V) (found []string) {
	for key := range table {
		found = append(found, versionInKey.FindString(key))
	}
	slices.SortFunc(found, func(a, b string) int {
		a, _, _ = strings.Cut(a, "+")
		b, _, _ = strings.Cut(b, "+")
		return version.Compare("go"+a, "go"+b)
	})
	return slices.Compact(found)
}

func newest[V any](table map[string]V) string {
	all := versions(table)
	return all[len(all)-1]
}

func minor(version string) string { return strings.Join(strings.Split(version, ".")[:2], ".") }

// compile returns the scripts of an example's hosts, joined.
func compile(t *testing.T, dir, limit string, vars ...string) (scripts string, problems diag.List) {
	t.Helper()
	programs, problems := compiler.Compile(compiler.Options{Dir: dir, Limit: limit, ExtraVars: vars, Redact: true})
	if problems.HasErrors() {
		t.Fatalf("%s: %v", vars, problems)
	}
	for _, program := range programs {
		script, _ := shell.Apply(program)
		scripts += string(script)
	}
	return scripts, problems
}

func expectMentions(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q", what, want)
		}
	}
}

// withoutVersions returns a copy of an example that sets no version, as "rolec init" once wrote it.
func withoutVersions(t *testing.T, example string) (dir string) {
	dir = testkit.Copy(t, examples.FS, example)
	path := filepath.Join(dir, "group_vars/all.yml")
	text := regexp.MustCompile(`(?m)^\w+_(version|follows_kubernetes):.*`).ReplaceAllString(testkit.Read(t, path), "")
	testkit.Succeed(t, os.WriteFile(path, []byte(text), 0o644))
	return dir
}

// Clusters run on these defaults. If one moved to another minor release, then whoever installed a newer rolec
// would upgrade a cluster with their next rollout, unasked. Raise the examples' versions, and never these.
func TestDefaultsStayOnTheirMinorReleases(t *testing.T) {
	for _, c := range []struct {
		example, host, variable string
		downloads               []string
	}{
		{"kubernetes", "cp1", "kubernetes_version: 1.34.", []string{"/release/v1.34.", "/etcd-v3.6.", "/containerd-static-2.3."}},
		{"kubeadm", "cp1", "kubernetes_version: 1.34.", []string{"/release/v1.34.", "imageTag: 3.6.", "imageTag: v1.12.", "/containerd-static-2.3."}},
		{"k3s", "worker1", "k3s_agent_version: 1.34.", []string{"/download/v1.34."}},
	} {
		script, problems := compile(t, withoutVersions(t, c.example), c.host)
		expectMentions(t, c.example, script, c.downloads...)
		if len(problems) != 1 {
			t.Fatalf("%s: got %v, want one warning", c.example, problems)
		}
		expectMentions(t, problems[0].Render(), problems[0].Render(), "[default-version]", "past its end of life", `write "`+c.variable)
	}
}

func TestWritingTheDefaultDownEndsTheWarningAndMovesNothing(t *testing.T) {
	for file, text := range map[string]string{
		"group_vars/workers.yml": "kubernetes_version: 1.34.10",
		"site.yml":               "- {hosts: workers, roles: [containerd], vars: {kubernetes_version: 1.34.10}}",
	} {
		dir := withoutVersions(t, "kubernetes")
		testkit.Succeed(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
		script, problems := compile(t, dir, "worker1")
		if len(problems) > 0 {
			t.Errorf("%s: got %v", file, problems)
		}
		expectMentions(t, file, script, "/containerd-static-2.3.")
	}
}

func TestExamplesNameTheNewestPins(t *testing.T) {
	p := readPins(t)
	type settings struct {
		Kubernetes string `yaml:"kubernetes_version"`
		Etcd       string `yaml:"etcd_version"`
		K3s        string `yaml:"k3s_agent_version"`
	}
	for example, want := range map[string]settings{
		"etcd":       {Etcd: newest(p.Etcd)},
		"kubernetes": {Kubernetes: newest(p.Kubernetes), Etcd: newest(p.Etcd)},
		"kubeadm":    {Kubernetes: newest(p.Kubernetes)},
		"k3s":        {K3s: newest(p.K3s)},
	} {
		var got settings
		if decode(t, examples.FS, example+"/group_vars/all.yml", &got); got != want {
			t.Errorf("%s has %+v, want %+v", example, got, want)
		}
	}
}

func TestEveryPinIsWhole(t *testing.T) {
	p := readPins(t)
	digest, owners := regexp.MustCompile(`^sha256:[0-9a-f]{64}$`), map[string]string{}
	check := func(name, checksum string) {
		if !digest.MatchString(checksum) || owners[checksum] != "" {
			t.Errorf("%s has the checksum %q, which is malformed or also that of %q", name, checksum, owners[checksum])
		}
		owners[checksum] = name
	}
	for _, arch := range []string{"-amd64", "-arm64"} {
		for _, v := range versions(p.Kubernetes) {
			for _, program := range strings.Fields("kubeadm kubectl kubelet kube-apiserver kube-controller-manager kube-proxy kube-scheduler") {
				check(program+" "+v+arch, p.Kubernetes[v+arch][program])
			}
		}
		for _, v := range versions(p.K3s) {
			check("k3s "+v+arch, p.K3s["v"+v+arch]["binary"])
		}
		needed := map[string]bool{}
		for _, release := range p.Releases {
			needed["containerd-static-"+release.Containerd+"-linux"+arch] = true
		}
		for name := range needed {
			check(name, p.Containerd[name])
		}
	}
	var minors []string
	for _, v := range versions(p.Kubernetes) {
		minors = append(minors, minor(v))
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(p.Releases)), slices.Compact(minors)); diff != "" {
		t.Errorf("(-kubernetes_releases +pinned):\n%s", diff)
	}
}

func TestOneVersionMovesAllThatGoesWithIt(t *testing.T) {
	p, dir := readPins(t), testkit.Copy(t, examples.FS, "kubeadm")
	expect := func(row string, vars ...string) (script string) {
		release := p.Releases[row]
		script, _ = compile(t, dir, "cp1", vars...)
		expectMentions(t, vars[0], script, "/containerd-static-"+release.Containerd+"-", "/pause:"+release.Pause+`"`,
			"imageTag: "+release.Etcd+"\n", "imageTag: "+release.CoreDNS+"\n")
		return script
	}
	for _, v := range versions(p.Kubernetes) {
		script := expect(minor(v), "kubernetes_version="+v, "rolec_arch=arm64")
		expectMentions(t, v, script, strings.TrimPrefix(p.Kubernetes[v+"-arm64"]["kubelet"], "sha256:"))
	}
	// A release outside the table takes the nearest row.
	own := fmt.Sprintf("{kubernetes_checksums: {kubeadm: %[1]s, kubectl: %[1]s, kubelet: %[1]s}}", "'sha256:"+strings.Repeat("0", 64)+"'")
	expect(minor(newest(p.Kubernetes)), "kubernetes_version=1.100.0-rc.1", own)
	expect(minor(versions(p.Kubernetes)[0]), "kubernetes_version=1.9.0", own)
}

func TestAVersionWithNoPinIsOneError(t *testing.T) {
	p := readPins(t)
	kubernetes, k3s := strings.Join(versions(p.Kubernetes), ", "), strings.Join(versions(p.K3s), ", ")
	for _, c := range []struct{ example, vars, remedy, pinned string }{
		{"kubernetes", "kubernetes_version=1.35.0", "Set kubernetes_checksums", kubernetes},
		{"kubeadm", "kubernetes_version=1.30.0", "Set kubernetes_checksums", kubernetes},
		{"kubeadm", "kubernetes_version=v1.34.10", "three numbers with no v", kubernetes},
		{"kubeadm", "kubernetes_version=1.34", "three numbers with no v", kubernetes},
		{"kubernetes", "kubernetes_version=latest", "three numbers with no v", kubernetes},
		{"kubeadm", "{kubernetes_version: 1.40}", "three numbers with no v", kubernetes},
		{"kubernetes", "{kubernetes_version: 1.34}", "three numbers with no v", kubernetes},
		{"kubeadm", "{containerd_version: 2.2}", "Set containerd_checksum", "2.1.9, 2.2.7, 2.3.4"},
		{"etcd", "{etcd_version: 3.6}", "Set etcd_checksum", strings.Join(versions(p.Etcd), ", ")},
		{"k3s", "{k3s_agent_version: 1.34}", "Set k3s_agent_checksum", k3s},
		{"k3s", "{k3s_agent_version: 1.35.0+k3s1, k3s_agent_images: true}", "Set k3s_agent_checksum", k3s},
		{"k3s", "{k3s_agent_version: 1.33.13+k3s2, k3s_agent_images: true}", "Set k3s_agent_images_checksum", ""},
	} {
		dir := testkit.Copy(t, examples.FS, c.example)
		_, problems := compiler.Compile(compiler.Options{Dir: dir, ExtraVars: []string{c.vars}, Redact: true})
		if len(problems) != 1 || !problems.HasErrors() {
			t.Errorf("%s: got %v, want one error", c.vars, problems)
			continue
		}
		expectMentions(t, problems[0].Render(), problems[0].Render(), c.remedy, c.pinned)
	}
}

func TestTheManualListsThePins(t *testing.T) {
	p, manual := readPins(t), testkit.Read(t, "../docs/upgrades.md")
	of := func(release string, all []string) string {
		return strings.Join(slices.DeleteFunc(all, func(v string) bool { return minor(v) != release }), ", ")
	}
	for name, release := range p.Releases {
		cells := []string{of(name, versions(p.Kubernetes)), of(name, versions(p.K3s)), release.Containerd, release.Pause, release.Etcd, release.CoreDNS}
		expectMentions(t, "docs/upgrades.md", manual, "\n| "+strings.Join(cells, " | ")+" |")
	}
}

func TestAWarningOfARoleCanBeIgnoredBeforeItIsGiven(t *testing.T) {
	dir := testkit.Copy(t, examples.FS, "k3s")
	programs, problems := compiler.Compile(compiler.Options{
		Dir: dir, Redact: true, ExtraVars: []string{`{"rolec_ignore_warnings": ["default-version", "even-members:roles", "odd-members"]}`},
	})
	if left := warning.Unsilenced(problems, programs); len(left) != 1 || left[0].Message != `no warning is named "odd-members"` {
		t.Errorf("got %v", left)
	}
}
