package artifacts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rolec/rolec/internal/shared/lockfile"
)

// MaxManifestSize is the most that registries are expected to accept.
const MaxManifestSize = 4 << 20

// Manifest is an image's manifest, or an index of them, in OCI's format or in Docker's.
type Manifest struct {
	MediaType string
	Config    Descriptor
	Layers    []Descriptor
	// Manifests is set in an index.
	Manifests []Descriptor
}

// Descriptor names a part of an image.
type Descriptor struct {
	Digest      string
	Size        int64
	Platform    *Platform
	Annotations map[string]string
}

// Platform is what an image runs on, as an index or the image's config says.
type Platform struct{ OS, Architecture string }

// ParseManifest reads a manifest. Every digest in it is well formed.
func ParseManifest(text []byte) (*Manifest, error) {
	m := &Manifest{}
	if err := json.Unmarshal(text, m); err != nil {
		return nil, fmt.Errorf("its manifest is not valid: %w", err)
	}
	parts := m.Manifests
	if !m.IsIndex() {
		m.MediaType, parts = cmp.Or(m.MediaType, "application/vnd.oci.image.manifest.v1+json"), m.Blobs()
	}
	for _, part := range parts {
		if !lockfile.IsDigest(part.Digest) {
			return nil, errors.New("its manifest is of a kind that containerd does not import")
		}
	}
	return m, nil
}

// IsIndex reports whether it lists manifests for several platforms.
func (m *Manifest) IsIndex() bool { return m.Manifests != nil }

// Blobs returns the config and the layers.
func (m *Manifest) Blobs() []Descriptor { return append([]Descriptor{m.Config}, m.Layers...) }
