//go:build e2e

package lab

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	manifestType = "application/vnd.oci.image.manifest.v1+json"
	configType   = "application/vnd.oci.image.config.v1+json"
	layerType    = "application/vnd.oci.image.layer.v1.tar"
)

// descriptor is how an image's manifest names one of its parts.
type descriptor struct {
	MediaType string `json:"mediaType"`
	Digest    string `json:"digest"`
	Size      int64  `json:"size"`
}

// publish serves an image of one layer, as a read-only registry does. The
// reference's registry does not matter: hosts have the bridge as every mirror.
func (l *Lab) publish(reference, layerFile string, entrypoint []string) {
	l.t.Helper()
	_, name, _ := strings.Cut(reference, "/")
	repository, tag, _ := strings.Cut(name, ":")

	layer := l.describe(layerType, layerFile)
	configFile := l.saveJSON(map[string]any{
		"architecture": runtime.GOARCH, "os": "linux",
		"config": map[string][]string{"Env": {"PATH=/usr/bin"}, "Entrypoint": entrypoint},
		"rootfs": map[string]any{"type": "layers", "diff_ids": []string{layer.Digest}},
	})
	config := l.describe(configType, configFile)
	manifestFile := l.saveJSON(map[string]any{
		"schemaVersion": 2, "mediaType": manifestType, "config": config, "layers": []descriptor{layer},
	})
	manifest := l.describe(manifestType, manifestFile)

	serve := func(path, file string, part descriptor) {
		// Two tags of one repository may share their parts.
		route := "v2/" + repository + "/" + path
		if l.published[route] {
			return
		}
		l.published[route] = true
		l.Handle(route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", part.MediaType)
			w.Header().Set("Docker-Content-Digest", part.Digest)
			http.ServeFile(w, r, file)
		})
	}
	serve("manifests/"+tag, manifestFile, manifest)
	serve("manifests/"+manifest.Digest, manifestFile, manifest)
	serve("blobs/"+config.Digest, configFile, config)
	serve("blobs/"+layer.Digest, layerFile, layer)
}

func (l *Lab) describe(mediaType, name string) descriptor {
	l.t.Helper()
	file, err := os.Open(name)
	l.check(err)
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	l.check(err)
	return descriptor{mediaType, fmt.Sprintf("sha256:%x", hash.Sum(nil)), size}
}

// saveJSON writes a document to a new file, and returns the file's name.
func (l *Lab) saveJSON(document map[string]any) string {
	l.t.Helper()
	text, err := json.Marshal(document)
	l.check(err)
	name := filepath.Join(l.dir, fmt.Sprintf("%x.json", sha256.Sum256(text)))
	l.check(os.WriteFile(name, text, 0o644))
	return name
}
