package examples_test

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_3"
	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/testkit"
)

const (
	bootScript = "/var/lib/rolec/boot.sh"
	// maxUserData is what AWS allows.
	maxUserData = 16 << 10
)

// project is a copy of an example, in which secrets can be generated.
type project struct {
	t   *testing.T
	dir string
}

func open(t *testing.T, name string) project {
	p := project{t, t.TempDir()}
	p.rolec("init", ".", "--example", name)
	return p
}

func (p project) rolec(args ...string) {
	p.t.Helper()
	var log strings.Builder
	if cli.Run(append(args, "-C", p.dir), &log, &log) != 0 {
		p.t.Fatalf("rolec %s:\n%s", strings.Join(args, " "), &log)
	}
}

// build returns one of a host's files.
func (p project) build(host, target, file string, args ...string) []byte {
	p.t.Helper()
	p.rolec(append([]string{"build", "--strict", "--limit", host, "--target", target}, args...)...)
	return p.read("out", host, file)
}

func (p project) read(path ...string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, filepath.Join(path...)))
	testkit.Succeed(p.t, err)
	return content
}

func each(t *testing.T, test func(*testing.T, string)) {
	names, err := fs.Glob(examples.FS, "*")
	testkit.Succeed(t, err)
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

// Hosts are numbered, and the first of each kind stands for the rest.
func TestBuildsEverywhereWithoutWarnings(t *testing.T) {
	each(t, func(t *testing.T, name string) {
		p := open(t, name)
		p.rolec("build", "--strict", "-e", "rolec_arch=arm64")
		for _, system := range platform.Names() {
			p.rolec("build", "--strict", "--limit", "*1", "--platform", system)
		}
	})
}

func TestOtherChoicesHaveNoWarnings(t *testing.T) {
	for name, choices := range map[string][]string{
		"etcd": {
			`{etcd_tls: false, etcd_tls_migration: true}`,
			`{etcd_consul_enabled: true, ssh_keys: [ssh-ed25519 AAAA me], etcd_version: 3.5.33,
			etcd_environment: {ETCD_ENABLE_V2: true}, skydns_program: skydns, skydns_url: "https://files.example.com/skydns",
			skydns_checksum: "sha256:0000000000000000000000000000000000000000000000000000000000000000"}`,
		},
		"kubernetes": {
			`{etcd_tls: false, control_plane_signs_certificates: false, kubernetes_pod_network: none, kube_proxy_mode: nftables,
			kubernetes_api_endpoint: "api.example.com:443", kubernetes_dns_address: [192.168.122.11],
			control_plane_manifests: [{apiVersion: v1, kind: Namespace, metadata: {name: a}}]}`,
		},
	} {
		for _, vars := range choices {
			p := open(t, name)
			for _, system := range []string{"flatcar", "el-9"} {
				p.rolec("build", "--strict", "--limit", "*1", "--platform", system, "--target", "ignition,cloud-init", "-e", vars)
			}
		}
	}
}

// An example that was built in place must not pass its keys on to every user.
func TestOnlySourcesAreEmbedded(t *testing.T) {
	source, err := os.ReadFile("examples.go")
	testkit.Succeed(t, err)
	_, directive, _ := strings.Cut(string(source), "//go:embed ")
	patterns, _, found := strings.Cut(directive, "\n")
	if !found {
		t.Fatal("examples.go embeds nothing")
	}
	for pattern := range strings.FieldsSeq(patterns) {
		for _, made := range []string{"etcd", "etcd/out", "etcd/secrets", "etcd/rolec.lock"} {
			if matches, err := path.Match(pattern, made); matches || err != nil {
				t.Errorf("%s would embed %s", pattern, made)
			}
		}
	}
}

func TestButaneShowsTheUnits(t *testing.T) {
	var config struct {
		Storage struct {
			Files []struct {
				Path     string
				Contents struct{ Inline string }
			}
		}
	}
	testkit.Succeed(t, yaml.Unmarshal(open(t, "etcd").build("etcd1", "butane", "config.bu"), &config))
	var shown []string
	for _, file := range config.Storage.Files {
		if name, ok := strings.CutPrefix(file.Path, "/var/lib/rolec/preload/etc/systemd/system/"); ok && strings.Contains(file.Contents.Inline, "[Service]") {
			shown = append(shown, name)
		}
	}
	if !slices.Contains(shown, "etcd.service") || !slices.Contains(shown, "skydns.service") {
		t.Errorf("Ignition writes only %v", shown)
	}
}

func TestUserDataIsReadable(t *testing.T) {
	if !bytes.Contains(open(t, "etcd").build("etcd1", "cloud-init", "user-data"), []byte("ETCD_NAME=etcd1")) {
		t.Error("cloud-init does not write etcd's settings itself")
	}
}

// Ignition has no gzip for a whole config, and needs a stub.
func TestEtcdFitsAWS(t *testing.T) {
	p := open(t, "etcd")
	for _, system := range []string{"debian-13", "el-9", "flatcar", "fcos"} {
		args := []string{"--platform", system, "-e", "etcd_consul_enabled=true etcd_snapshot_schedule=daily rolec_provider=aws"}
		for file, config := range map[string][]byte{
			"user-data":  p.build("etcd1", "cloud-init", "user-data", args...),
			"config.ign": p.build("etcd1", "ignition", "config.ign", append(args, "--remote-base", "https://configs.example.com")...),
		} {
			t.Logf("%s: %s has %d bytes", system, file, len(config))
			if len(config) > maxUserData {
				t.Errorf("%s: %s has %d bytes, want at most %d", system, file, len(config), maxUserData)
			}
		}
	}
}

func ignitionBootScript(t *testing.T, text []byte) string {
	t.Helper()
	config, _, err := ignitionconfig.Parse(text)
	testkit.Succeed(t, err)
	for _, file := range config.Storage.Files {
		if file.Path == bootScript {
			url, err := dataurl.DecodeString(*file.Contents.Source)
			testkit.Succeed(t, err)
			return testkit.Gunzip(t, url.Data)
		}
	}
	return ""
}
