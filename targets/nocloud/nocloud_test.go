package nocloud_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/nocloud"
)

// jolietFiles reads a disc as Linux does. The lab has libarchive and blkid read one too.
func jolietFiles(t *testing.T, disc []byte) map[string]string {
	t.Helper()
	const sector = 2048
	extent := func(record []byte) []byte {
		return disc[binary.LittleEndian.Uint32(record[2:])*sector:][:binary.LittleEndian.Uint32(record[10:])]
	}
	ascii := func(ucs2 []byte) string { return strings.ReplaceAll(string(ucs2), "\x00", "") }
	descriptor := disc[17*sector:]
	if string(descriptor[:6]) != "\x02CD001" || strings.TrimSpace(ascii(descriptor[40:72])) != "cidata" {
		t.Fatalf("there is no Joliet volume named cidata: %q", descriptor[:72])
	}
	files := map[string]string{}
	for folder := extent(descriptor[156:]); folder[0] != 0; folder = folder[folder[0]:] {
		if folder[25] == 0 {
			files[ascii(folder[33:][:folder[32]])] = string(extent(folder))
		}
	}
	return files
}

func TestSeed(t *testing.T) {
	large := []ir.Snippet{{YAML: "final_message: " + strings.Repeat("x", 20_000)}}
	for name, test := range map[string]struct {
		program ir.Program
		want    map[string]string
	}{
		"a host": {
			ir.Program{Host: ir.Host{Name: "web1"}, NetworkConfig: &ir.Snippet{YAML: "network: {version: 2}"}},
			map[string]string{"meta-data": "instance-id: rolec-web1\nlocal-hostname: web1\n", "network-config": "version: 2\n"},
		},
		"an address is no hostname": {ir.Program{Host: ir.Host{Name: "10.0.0.1"}}, map[string]string{"meta-data": "instance-id: rolec-10.0.0.1\n"}},
		"nor is a group, and a disc has no limit": {
			ir.Program{Host: ir.Host{Name: "web", AnyMember: true, Provider: "aws"}, CloudConfig: large},
			map[string]string{"meta-data": "instance-id: rolec-web\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			disc, problems := nocloud.Seed(&test.program)
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			userData, _ := cloudinit.UserData(&ir.Program{CloudConfig: test.program.CloudConfig})
			test.want["user-data"] = string(userData)
			if diff := cmp.Diff(test.want, jolietFiles(t, disc)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestSeedRefusesWhatIsNoNetworkConfig(t *testing.T) {
	for _, text := range []string{"ethernets: {}", "version: '2'", "version: 3", "network: 2", "- version: 2"} {
		if disc, problems := nocloud.Seed(&ir.Program{NetworkConfig: &ir.Snippet{YAML: text}}); disc != nil || !problems.HasErrors() {
			t.Errorf("%q is taken", text)
		}
	}
}
