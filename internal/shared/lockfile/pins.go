package lockfile

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Pins are the digests of what the hosts download, and of the modules that they are sent.
type Pins struct {
	// Downloads has an entry for each URL, less its credentials.
	Downloads map[string]Download `yaml:"downloads,omitempty"`
	// Images maps an image's full name, and then an architecture, to the digest of a manifest.
	Images map[string]map[string]string `yaml:"images,omitempty"`
	// Packages has a shelf for each PLATFORM/ARCH.
	Packages   map[string]Shelf `yaml:"packages,omitempty"`
	ModulePins `yaml:",inline"`
}

// Download is the pin of one file.
type Download struct {
	Digest string `yaml:"digest"`
	// Name is what the server calls the file, if its URL does not say so.
	Name string `yaml:"name,omitempty"`
}

// PinDownload sets the pin of a file.
func (p *Pins) PinDownload(url string, pin Download) {
	if p.Downloads == nil {
		p.Downloads = map[string]Download{}
	}
	p.Downloads[url] = pin
}

// PinImage sets the pin of an image.
func (p *Pins) PinImage(name, arch, digest string) {
	if p.Images == nil {
		p.Images = map[string]map[string]string{}
	}
	if p.Images[name] == nil {
		p.Images[name] = map[string]string{}
	}
	p.Images[name][arch] = digest
}

// IsDigest reports whether text is a digest, and so is safe in a path.
func IsDigest(text string) bool {
	hex, named := strings.CutPrefix(text, "sha256:")
	return named && len(hex) == 2*sha256.Size && strings.Trim(hex, "0123456789abcdef") == ""
}

// IsFileName reports whether a server may give a file this name.
func IsFileName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}

func (p Pins) check() error {
	var faulty []string
	for url, pin := range p.Downloads {
		if !IsDigest(pin.Digest) || pin.Name != "" && !IsFileName(pin.Name) {
			faulty = append(faulty, url)
		}
	}
	for name, digests := range p.Images {
		for _, digest := range digests {
			if !IsDigest(digest) {
				faulty = append(faulty, name)
			}
		}
	}
	for name, pin := range p.Modules {
		if !IsDigest(pin.Digest) || pin.Name == "" || !slices.Contains(Styles, pin.Style) {
			faulty = append(faulty, name)
		}
	}
	if len(faulty) > 0 {
		return fmt.Errorf("the pin of %s is not valid", slices.Min(faulty))
	}
	return nil
}
