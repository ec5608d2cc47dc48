package golden

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	butane "github.com/coreos/butane/config"
	"github.com/coreos/butane/config/common"
	ignition "github.com/coreos/ignition/v2/config"
	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/google/go-cmp/cmp"
	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/internal/testkit"
)

// These tests show that the goldens are valid, and not merely unchanged. Each
// judges with the consumer's own code, not rolec's. "make lint" adds shellcheck.

const bootScript = "/var/lib/rolec/boot.sh"

// eachGolden calls judge for every expected file that matches a pattern below out/.
func eachGolden(t *testing.T, pattern string, judge func(t *testing.T, path string, content []byte)) {
	t.Helper()
	paths, err := filepath.Glob("cases/*/expected/out/" + pattern)
	if testkit.Succeed(t, err); len(paths) == 0 {
		t.Fatalf("no case has a %s", pattern)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) { judge(t, path, []byte(testkit.Read(t, path))) })
	}
}

func checkPOSIX(t *testing.T, name string, script []byte) {
	t.Helper()
	_, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(bytes.NewReader(script), name)
	testkit.Succeed(t, err)
}

func TestScriptsArePOSIX(t *testing.T) { eachGolden(t, "*/apply.sh", checkPOSIX) }

func TestIgnitionAcceptsEveryConfig(t *testing.T) {
	eachGolden(t, "*/config.ign", func(t *testing.T, _ string, content []byte) {
		if _, report, err := ignition.Parse(content); err != nil || len(report.Entries) > 0 {
			t.Fatalf("%v\n%s", err, report)
		}
		for _, file := range parseIgnition(t, content).Storage.Files {
			if file.Path == bootScript {
				checkPOSIX(t, file.Path, []byte(contentOf(t, file.Contents)))
			}
		}
	})
}

func TestButaneTranslatesToTheIgnitionConfig(t *testing.T) {
	eachGolden(t, "*/config.bu", func(t *testing.T, path string, content []byte) {
		translated, report, err := butane.TranslateBytes(content, common.TranslateBytesOptions{})
		if err != nil || len(report.Entries) > 0 {
			t.Fatalf("%v\n%s", err, report)
		}
		want := parseIgnition(t, []byte(testkit.Read(t, filepath.Dir(path), "config.ign")))
		byContent := cmp.Transformer("content", func(resource types.Resource) string { return contentOf(t, resource) })
		if diff := cmp.Diff(want, parseIgnition(t, translated), byContent); diff != "" {
			t.Errorf("(-config.ign +Butane's):\n%s", diff)
		}
	})
}

func parseIgnition(t *testing.T, content []byte) types.Config {
	t.Helper()
	config, _, err := v3_6.ParseCompatibleVersion(content)
	testkit.Succeed(t, err)
	return config
}

// contentOf returns what Ignition would write, however it is encoded.
func contentOf(t *testing.T, resource types.Resource) string {
	t.Helper()
	if resource.Source == nil {
		return "no source"
	}
	url, err := dataurl.DecodeString(*resource.Source)
	if testkit.Succeed(t, err); resource.Compression != nil && *resource.Compression == "gzip" {
		return testkit.Gunzip(t, url.Data)
	}
	return string(url.Data)
}

// The lab holds user-data to cloud-init's own schema as well.
func TestUserDataIsACloudConfig(t *testing.T) {
	eachGolden(t, "*/user-data", func(t *testing.T, _ string, content []byte) {
		if !bytes.HasPrefix(content, []byte("#cloud-config\n")) {
			t.Error("the first line is not #cloud-config")
		}
		var config struct {
			Files []struct{ Path, Encoding, Content string } `yaml:"write_files"`
		}
		testkit.Succeed(t, yaml.Unmarshal(content, &config))
		for _, file := range config.Files {
			if file.Path != bootScript {
				continue
			}
			script := []byte(file.Content)
			if strings.HasPrefix(file.Encoding, "gz") {
				url, err := dataurl.DecodeString("data:;base64," + strings.Join(strings.Fields(file.Content), ""))
				testkit.Succeed(t, err)
				script = []byte(testkit.Gunzip(t, url.Data))
			}
			checkPOSIX(t, file.Path, script)
		}
	})
}

func TestManifestsDescribeTheirFiles(t *testing.T) {
	eachGolden(t, "manifest.json", func(t *testing.T, path string, content []byte) {
		var manifest struct {
			Hosts map[string]struct {
				Files map[string]struct {
					Path, SHA256 string
					Size         int
				}
			}
		}
		testkit.Succeed(t, json.Unmarshal(content, &manifest))
		want, got := files{}, files{}
		for name, text := range read(t, filepath.Dir(path), ".") {
			want[name] = fmt.Sprintf("%d %x", len(text), sha256.Sum256([]byte(text)))
		}
		delete(want, "manifest.json")
		for _, host := range manifest.Hosts {
			for _, file := range host.Files {
				got[file.Path] = fmt.Sprintf("%d %s", file.Size, file.SHA256)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-folder +manifest):\n%s", diff)
		}
	})
}

// An update must not bless a case that has stopped compiling, or an error with no way out.
func TestTranscriptsFailOnlyOnPurpose(t *testing.T) {
	paths, err := filepath.Glob("cases/*/expected/transcript")
	testkit.Succeed(t, err)
	for _, path := range paths {
		transcript := testkit.Read(t, path)
		if strings.Contains(transcript, "\n[exit ") != strings.HasPrefix(path, "cases/errors-") {
			t.Errorf("%s: commands must fail in the cases named errors-*, and in no others", path)
		}
		for message := range strings.SplitSeq(transcript, "\n\n") {
			if strings.Contains(message, ": error: ") && !strings.Contains(message, "\n  hint: ") {
				t.Errorf("%s: this error has no hint:\n%s", path, message)
			}
		}
	}
}
