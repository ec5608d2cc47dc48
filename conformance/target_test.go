package conformance

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/google/go-cmp/cmp"
	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/testkit"
)

// target is a kind of output, with a stand-in for what delivers it.
type target struct {
	// names is the value of --target, and file is one of those that each host then gets.
	names, file string
	// unpack returns the files that a host's output puts in the state folder, script among them.
	unpack func(t *testing.T, folder string) map[string]string
	script string
}

var (
	applyScript = target{"shell", "apply.sh", unpackScript, "apply.sh"}
	bootConfigs = target{"ignition,cloud-init", "user-data", unpackBootConfigs, "boot.sh"}
)

func unpackScript(t *testing.T, folder string) map[string]string {
	return map[string]string{"apply.sh": testkit.Read(t, filepath.Join(folder, "apply.sh"))}
}

// unpackBootConfigs makes sure that both formats carry the same, so that one run speaks for both.
func unpackBootConfigs(t *testing.T, folder string) map[string]string {
	files := unpackUserData(t, testkit.Read(t, filepath.Join(folder, "user-data")))
	if diff := cmp.Diff(files, unpackIgnition(t, testkit.Read(t, filepath.Join(folder, "config.ign")))); diff != "" {
		t.Fatalf("-user-data +config.ign:\n%s", diff)
	}
	return files
}

const stateFolder = "/var/lib/rolec/"

func unpackIgnition(t *testing.T, output string) map[string]string {
	var config types.Config
	testkit.Succeed(t, json.Unmarshal([]byte(output), &config))
	files := map[string]string{}
	for _, file := range config.Storage.Files {
		url, err := dataurl.DecodeString(*file.Contents.Source)
		testkit.Succeed(t, err)
		if compression := file.Contents.Compression; compression != nil && *compression == "gzip" {
			url.Data = gunzip(t, url.Data)
		}
		if name, inside := strings.CutPrefix(file.Path, stateFolder); inside {
			files[name] = string(url.Data)
		}
	}
	return files
}

func unpackUserData(t *testing.T, output string) map[string]string {
	var config struct {
		Files []struct{ Path, Encoding, Content string } `yaml:"write_files"`
	}
	testkit.Succeed(t, yaml.Unmarshal([]byte(output), &config))
	files := map[string]string{}
	for _, file := range config.Files {
		content := []byte(file.Content)
		if strings.HasSuffix(file.Encoding, "b64") {
			var err error
			content, err = base64.StdEncoding.DecodeString(file.Content)
			testkit.Succeed(t, err)
		}
		if strings.HasPrefix(file.Encoding, "gz") {
			content = gunzip(t, content)
		}
		if name, inside := strings.CutPrefix(file.Path, stateFolder); inside {
			files[name] = string(content)
		}
	}
	return files
}

func gunzip(t *testing.T, compressed []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	testkit.Succeed(t, err)
	content, err := io.ReadAll(reader)
	testkit.Succeed(t, err)
	return content
}
