package lockfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/replace"
)

// Pins are the digests of what the hosts download.
type Pins struct {
	// Downloads has an entry for each URL, less its credentials.
	Downloads map[string]Download `yaml:"downloads,omitempty"`
	// Images maps an image's full name, and then an architecture, to the digest of a manifest.
	Images map[string]map[string]string `yaml:"images,omitempty"`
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

var digest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// IsDigest reports whether text is a digest, and so is safe in a path.
func IsDigest(text string) bool { return digest.MatchString(text) }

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
	if len(faulty) > 0 {
		return fmt.Errorf("the pin of %s is not valid", slices.Min(faulty))
	}
	return nil
}

// Read returns the lock in a folder, which is empty if there is none.
func Read(dir string) (*Lock, error) {
	name := filepath.Join(dir, Name)
	text, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(&diag.Source{Name: name, Text: string(text)})
}

// UpdatePins rewrites the lock in a folder, if change reports that it has changed the pins.
func UpdatePins(dir string, change func(*Pins) bool) error {
	// Whoever writes the lock holds its folder.
	guard, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer guard.Close()
	if err := syscall.Flock(int(guard.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("cannot lock %s against other builds: %w", dir, err)
	}
	lock, err := Read(dir)
	if err != nil || !change(&lock.Pins) {
		return err
	}
	text, err := lock.Marshal()
	if err != nil {
		return err
	}
	return replace.File(filepath.Join(dir, Name), 0o666, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
