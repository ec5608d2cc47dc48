package examples_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_3"
	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/ignition"
)

const (
	bootScript = "/var/lib/rolec/boot.sh"
	// maxUserData is what AWS allows.
	maxUserData = 16 << 10
	maxRuntime  = maxUserData / 4
)

func compile(t *testing.T, extraVars ...string) *ir.Program {
	t.Helper()
	programs, problems := compiler.Compile(compiler.Options{Dir: "etcd", Limit: "etcd1", ExtraVars: extraVars})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return programs[0]
}

func emit(t *testing.T, target func(*ir.Program) ([]byte, diag.List), program *ir.Program) []byte {
	t.Helper()
	output, problems := target(program)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return output
}

func TestCompilesEverywhereWithoutWarnings(t *testing.T) {
	const everyOption = `{etcd_consul_enabled: true, ssh_keys: [ssh-ed25519 AAAA me], rolec_arch: arm64,
		etcd_version: 3.5.33, etcd_environment: {ETCD_ENABLE_V2: true}, skydns_program: skydns,
		skydns_url: "https://files.example.com/skydns",
		skydns_checksum: "sha256:0000000000000000000000000000000000000000000000000000000000000000"}`
	for _, name := range platform.Names() {
		t.Run(name, func(t *testing.T) {
			for _, vars := range []string{"rolec_arch=amd64", "rolec_arch=arm64", everyOption} {
				program := compile(t, "rolec_platform="+name, vars)
				emit(t, ignition.Config, program)
				emit(t, cloudinit.UserData, program)
			}
		})
	}
}

func TestIgnitionWritesTheUnitsItself(t *testing.T) {
	config, _, err := ignitionconfig.Parse(emit(t, ignition.Config, compile(t)))
	check(t, err)
	var written []string
	for _, unit := range config.Systemd.Units {
		if unit.Contents != nil {
			written = append(written, unit.Name)
		}
	}
	if !slices.Contains(written, "etcd.service") || !slices.Contains(written, "skydns.service") {
		t.Errorf("systemd.units has only %v", written)
	}
}

func TestUserDataIsReadableAndFitsAWS(t *testing.T) {
	for _, name := range []string{"debian-13", "el-9"} {
		userData := emit(t, cloudinit.UserData, compile(t, "rolec_platform="+name, "etcd_consul_enabled=true"))
		if !bytes.Contains(userData, []byte("ETCD_NAME=etcd1")) {
			t.Errorf("%s: cloud-init does not write etcd's settings itself", name)
		}
		if len(userData) > maxUserData {
			t.Errorf("%s: the user-data is %d bytes, want at most %d", name, len(userData), maxUserData)
		}
	}
}

func TestBootRuntimeIsSmall(t *testing.T) {
	program := compile(t)
	for format, script := range map[string]string{
		"ignition":   ignitionBootScript(t, emit(t, ignition.Config, program)),
		"cloud-init": cloudInitBootScript(t, emit(t, cloudinit.UserData, program)),
	} {
		var packed bytes.Buffer
		writer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		check(t, err)
		_, err = io.WriteString(writer, runtimeOf(t, script))
		check(t, err)
		check(t, writer.Close())
		t.Logf("%s: %d bytes", format, packed.Len())
		if packed.Len() >= maxRuntime {
			t.Errorf("%s: the runtime is %d bytes gzipped, want under %d", format, packed.Len(), maxRuntime)
		}
	}
}

// runtimeOf returns a script from the first function after plays, which is the
// last that is compiled from the roles.
func runtimeOf(t *testing.T, script string) string {
	t.Helper()
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(script), bootScript)
	check(t, err)
	previous := ""
	for _, statement := range file.Stmts {
		if function, ok := statement.Cmd.(*syntax.FuncDecl); ok {
			if previous == "plays" {
				return script[statement.Pos().Offset():]
			}
			previous = function.Name.Value
		}
	}
	t.Fatalf("found no runtime in:\n%s", script)
	return ""
}

func ignitionBootScript(t *testing.T, text []byte) string {
	t.Helper()
	config, _, err := ignitionconfig.Parse(text)
	check(t, err)
	for _, file := range config.Storage.Files {
		if file.Path == bootScript {
			url, err := dataurl.DecodeString(*file.Contents.Source)
			check(t, err)
			return gunzip(t, url.Data)
		}
	}
	return ""
}

func cloudInitBootScript(t *testing.T, text []byte) string {
	t.Helper()
	var config struct {
		Files []struct{ Path, Content string } `yaml:"write_files"`
	}
	check(t, yaml.Unmarshal(text, &config))
	for _, file := range config.Files {
		if file.Path == bootScript {
			packed, err := base64.StdEncoding.DecodeString(file.Content)
			check(t, err)
			return gunzip(t, packed)
		}
	}
	return ""
}

func gunzip(t *testing.T, packed []byte) string {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	content, err := io.ReadAll(reader)
	check(t, err)
	return string(content)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
