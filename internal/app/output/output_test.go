package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

// programOf returns a program that writes one text, of about so many
// incompressible bytes, to three files.
func programOf(name, provider string, size int) *ir.Program {
	var noise strings.Builder
	for i := range size / sha256.Size {
		sum := sha256.Sum256(fmt.Append(nil, i))
		noise.WriteString(base64.RawStdEncoding.EncodeToString(sum[:]) + "\n")
	}
	var tasks []ir.Step
	for _, file := range []string{"/etc/a.txt", "/etc/b.txt", "/etc/c.txt"} {
		tasks = append(tasks, irtest.Task(irtest.File(file, noise.String())))
	}
	program := irtest.Program(tasks...)
	program.Host = ir.Host{Name: name, Platform: "generic", Arch: "amd64", Provider: provider}
	return program
}

func render(request Request, programs ...*ir.Program) (files []File, problems diag.List) {
	var hosts []Host
	for _, program := range programs {
		host := request.Render(program)
		hosts, problems = append(hosts, host), append(problems, host.Problems...)
	}
	return Files(hosts), problems
}

func manifestIn(t *testing.T, files []File) manifest {
	t.Helper()
	var m manifest
	if err := json.Unmarshal(files[len(files)-1].Content, &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachProviderGetsTheFirstFormThatItTakes(t *testing.T) {
	formOf := func(file File) string {
		switch {
		case file.Content == nil:
			return "too large"
		case file.isGzipped():
			return "gzip"
		case bytes.Contains(file.Content, []byte("/etc/a.txt")):
			return "preloaded"
		}
		return "packed"
	}
	for _, test := range []struct {
		provider           string
		size               int
		ignition, userData string
	}{
		{"", 20_000, "preloaded", "preloaded"},
		{"aws", 1_000, "preloaded", "preloaded"},
		{"aws", 6_000, "packed", "packed"},
		{"aws", 10_500, "too large", "gzip"},
		{"aws", 17_000, "too large", "too large"},
		{"hetzner", 22_500, "too large", "too large"}, // gzip would fit
		{"azure", 13_500, "preloaded", "preloaded"},
		{"openstack", 13_500, "packed", "packed"}, // the same limit, in base64
	} {
		files, problems := render(Request{}, programOf("a", test.provider, test.size))
		if got := [2]string{formOf(files[1]), formOf(files[2])}; got != [2]string{test.ignition, test.userData} {
			t.Errorf("%+v: got %q", test, got)
		}
		if problems.HasErrors() != (test.ignition == "too large") {
			t.Errorf("%+v: %v", test, problems)
		}
		if entry := manifestIn(t, files).Hosts["a"].Files["cloud-init"]; (entry.Encoding == "gzip") != (test.userData == "gzip") ||
			test.provider == "openstack" && entry.ProviderSize != base64.StdEncoding.EncodedLen(entry.Size) {
			t.Errorf("%+v: the manifest has %+v", test, entry)
		}
	}
}

func TestStubsNameWhatTheyFetch(t *testing.T) {
	base := &url.URL{Scheme: "https", Host: "example.com", Path: "/a b/", RawQuery: "sig=1"}
	files, problems := render(Request{RemoteBase: base}, programOf("a", "aws", 20_000), programOf("b", "aws", 20_000))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	contents := map[string]string{}
	for _, file := range files {
		contents[file.Path] = string(file.Content)
	}
	if want := 2*3 + 2 + 1; len(files) != want || len(contents) != want {
		t.Errorf("two hosts that are alike have %d files at %d paths, want %d", len(files), len(contents), want)
	}
	entries := manifestIn(t, files).Hosts["b"].Files
	for _, target := range []string{"ignition", "cloud-init"} {
		stub, remote := contents[entries[target].Path], entries[target+"-remote"]
		digest := fmt.Sprintf("%x", sha256.Sum256([]byte(contents[remote.Path])))
		if remote.URL != "https://example.com/a%20b/"+path.Base(remote.Path)+"?sig=1" || !strings.Contains(stub, remote.URL) || strings.Count(stub, digest) != 2 {
			t.Errorf("%+v is not what this stub fetches:\n%s", remote, stub)
		}
	}
}

func TestIgnitionStubKeepsWhatItsFetchNeeds(t *testing.T) {
	program := programOf("a", "", 0)
	program.Butane = []ir.Snippet{{YAML: "ignition: {proxy: {https_proxy: 'https://proxy.example'}}\npasswd: {users: [{name: someone}]}"}}
	files, _ := render(Request{RemoteBase: &url.URL{Scheme: "https", Host: "example.com"}}, program)
	if stub := string(files[1].Content); !strings.Contains(stub, "proxy.example") || strings.Contains(stub, "someone") {
		t.Error(stub)
	}
}

// The targets of a host share its boot scripts.
func TestATargetIsTheSameAloneAndAmongOthers(t *testing.T) {
	// The last fits only if it is packed.
	for _, program := range []*ir.Program{programOf("a", "", 100), programOf("b", "aws", 6_000)} {
		together := Request{Targets: Targets}.Render(program)
		if len(together.Files) != len(Targets) || together.Problems.HasErrors() {
			t.Fatalf("%d files: %v", len(together.Files), together.Problems)
		}
		for i, target := range Targets {
			if alone := (Request{Targets: []*Target{target}}).Render(program); !bytes.Equal(alone.Files[0].Content, together.Files[i].Content) {
				t.Errorf("%s differs", together.Files[i].Path)
			}
		}
	}
}
