package inventory

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// recorded holds what ansible-core 2.20 makes of each project.
//
//go:embed testdata/ansible.json
var recorded []byte

func names(hosts []*Host) []string {
	found := []string{}
	for _, host := range hosts {
		found = append(found, host.Name)
	}
	return found
}

func variables(t *testing.T, inv *Inventory, host string, root project.Path) map[string]string {
	layers, problems := inv.Vars(inv.Host(host), []project.Path{root})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	found := map[string]string{}
	for _, layer := range layers {
		for name, node := range layer {
			if !strings.HasPrefix(name, "inventory_") {
				found[name], _ = value.Repr(node.Plain())
			}
		}
	}
	return found
}

func TestAgreesWithAnsible(t *testing.T) {
	var cases []struct {
		Name            string
		Files, Patterns map[string]string
		Sources         []string
		Fails           bool
		Groups          map[string][]string
		Vars            map[string]map[string]string
	}
	if err := json.Unmarshal(recorded, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			root := projecttest.New(t, c.Files)
			inv, problems := load(root, c.Sources...)
			if problems.HasErrors() != c.Fails {
				t.Fatalf("got %v, but failing is %v", problems, c.Fails)
			} else if c.Fails {
				return
			}
			groups := map[string][]string{}
			for _, group := range inv.Groups() {
				groups[group.Name] = names(group.Hosts())
			}
			if diff := cmp.Diff(c.Groups, groups); diff != "" {
				t.Error(diff)
			}
			for host, want := range c.Vars {
				if diff := cmp.Diff(want, variables(t, inv, host, root)); diff != "" {
					t.Error(host, diff)
				}
			}
			for pattern, want := range c.Patterns {
				hosts, _, err := inv.Match(pattern)
				if got := strings.Join(names(hosts), " "); (err != nil) != (want == "ERROR") || err == nil && got != want {
					t.Errorf("%q: got %q, %v, want %q", pattern, got, err, want)
				}
			}
		})
	}
}

func load(root project.Path, sources ...string) (*Inventory, diag.List) {
	settings, _ := config.Load(root)
	return Load(root, sources, yaml.NewLoader(), settings, Prepared{})
}

func TestCommentsMayBeInAnyEncoding(t *testing.T) {
	root := projecttest.New(t, map[string]string{"hosts.ini": "# caf\xe9\n[web] # caf\xe9\n; caf\xe9\nh x=1 # caf\xe9\n[site:children]\nweb # caf\xe9\n"})
	inv, problems := load(root, "hosts.ini")
	if problems != nil || !cmp.Equal(names(inv.Group("site").Hosts()), []string{"h"}) || variables(t, inv, "h", root)["x"] != "1" {
		t.Error(problems, inv.Names())
	}
}

func TestProblems(t *testing.T) {
	var chain strings.Builder
	for i := range MaxGroupDepth + 1 {
		fmt.Fprintf(&chain, "[g%d:children]\ng%d\n[g%[2]d]\n", i, i+1)
	}
	for _, c := range []struct{ file, text, pos, says string }{
		{"h", "a\n../b", "h:2:1", "cannot be the name"},
		{"h.yml", "all:\n  hosts:\n    ..:", "h.yml:3:5", "cannot be the name"},
		{"h", "a x=caf\xe9 # caf\xe9", "h:1:8", "not UTF-8"},
		{"h", "[all:vars]\nx=1 # caf\xe9", "h:2:10", "not UTF-8"},
		{"h", "[caf\xe9]", "h:1:5", "not UTF-8"},
		{"h", "a x=1 y='b", "h:1:7", "never closed"},
		{"h", "é x=1 ; c", "h:1:7", "not name=value"},
		{"h", "[webs]\n[web:vars]", "h:2:1", `did you mean "webs"`},
		{"h", "[a:var]\nx=1", "h:1:1", `did you mean "vars"`},
		{"h", "[a:children]\nb\n[b:children]\nc\n[c:children]\na", "h:2:1", "a > b > c > a"},
		{"h", "[a]\n[a:vars]\nansible_group_priority = high", "h:3:26", "must be an integer"},
		{"h", "a[1:999][1:999]", "h:1:1", "limit of 100000"},
		{"h", chain.String(), "h:300:1", "limit of 100"},
		{"h", "all:\n\thosts:", "h:2:1", "indent with spaces"},
		{"h.yml", "all:\n  host: {a: }", "h.yml:2:3", `did you mean "hosts"`},
	} {
		_, problems := load(projecttest.New(t, map[string]string{c.file: c.text}), c.file)
		if len(problems) != 1 || problems[0].Pos.String() != c.pos || !strings.Contains(problems[0].Render(), c.says) {
			t.Errorf("%.40q: got %v, want %q at %s", c.text, problems, c.says, c.pos)
		}
	}
}

func TestUnsupportedLiteralsFailWhenUsed(t *testing.T) {
	for _, text := range []string{"1+2j", "[1.50J]", "{1, 2}", "99999999999999999999", `'\N{BULLET}'`} {
		if node := iniValue(text, diag.Pos{}); value.Fault(node.Value) == nil {
			t.Errorf("%s: got %v", text, node.Plain())
		}
	}
}

func TestLargeInventory(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "[g%d]\r\nh%[1]d n=%[1]d\r\n[site:children]\r\ng%[1]d\r\n", i)
	}
	root := projecttest.New(t, map[string]string{"h": "\ufeff" + text.String()})
	inv, problems := load(root, "h")
	hosts, unmatched, err := inv.Match("!h0", "site,nothing", "&h*")
	if problems != nil || err != nil || len(hosts) != 9_999 || !cmp.Equal(unmatched, []string{"nothing"}) {
		t.Fatal(problems, err, len(hosts), unmatched)
	}
	for _, host := range hosts {
		number := host.Name[1:]
		if variables(t, inv, host.Name, root)["n"] != number || !cmp.Equal(inv.GroupNames(host), []string{"g" + number, "site"}) {
			t.Fatalf("%s has the wrong variables or groups", host.Name)
		}
	}
}

func FuzzINI(f *testing.F) {
	f.Add("a[1:3]:22 x='[1, {\"a\": (2.5,)}]' # c\n[g:children]\nh\n[h]\n[::1]:2\n[h:vars]\ny = r'\\d' '\\x41'", "g[0]:!~a:&[!x]*")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		source, problem := yaml.Tidy(&diag.Source{Name: "f", Text: text})
		if problem != nil {
			return
		}
		b := newBuilder(yaml.NewLoader(), &config.Config{})
		b.readINI(source)
		b.finish()
		if !b.problems.HasErrors() && len(b.Hosts()) != len(b.hosts) {
			t.Errorf("all has %d of %d hosts", len(b.Hosts()), len(b.hosts))
		}
		matched, _, _ := b.Match(pattern)
		for _, host := range append(matched, b.hosts...) {
			if strings.Contains(host.Name, "/") || host.Name == ".." {
				t.Errorf("accepted the host %q", host.Name)
			}
		}
	})
}
