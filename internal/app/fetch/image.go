package fetch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/internal/shared/artifacts"
)

const (
	// maxIndexDepth bounds a chain of indexes.
	maxIndexDepth = 4
	maxConfigSize = 16 << 20
	archHint      = "use an image that is built for the hosts' rolec_arch"
	damagedHint   = "the source is damaged: try again, or use another"
)

// image fetches the one image that these hosts want, all for one architecture.
func (f *fetcher) image(ctx context.Context, same []*artifacts.Image) {
	item, err := f.obtainImage(ctx, same[0])
	if err == nil {
		f.done(item)
		return
	}
	for _, image := range same {
		f.report(image.Errorf("cannot fetch the image %s for %s: %v", image.Name, image.Host.Arch, err).WithHint("%s", hintFor(err)))
	}
}

func (f *fetcher) obtainImage(ctx context.Context, image *artifacts.Image) (Item, error) {
	item := Item{Name: image.Name, Arch: image.Host.Arch, WasCached: true}
	var pin string
	if !f.Update {
		pin = f.Pins.Images[item.Name][item.Arch]
	}
	item.Digest = cmp.Or(pin, f.offered.Images[item.Name][item.Arch])

	manifest, err := f.Cache.Manifest(item.Digest)
	var found document
	if err != nil || !f.hasAll(manifest) {
		if found, err = f.resolve(ctx, image, item.Digest); err != nil {
			return item, err
		} else if pin != "" && found.digest != pin {
			return item, changed(found.origin, found.digest, pin)
		}
		manifest, item.Digest, item.WasCached = found.Manifest, found.digest, false
	}
	for i, part := range manifest.Blobs() {
		entry, err := f.blob(ctx, image, part)
		if err == nil && i == 0 {
			err = checkPlatform(entry, item.Arch)
		}
		if err != nil {
			return item, err
		}
		item.Size += entry.Size
	}
	if item.WasCached {
		return item, nil
	}
	_, err = f.Cache.Store(item.Arch, bytes.NewReader(found.text), func(artifacts.Entry) error { return nil })
	return item, err
}

func (f *fetcher) hasAll(manifest *artifacts.Manifest) bool {
	return !slices.ContainsFunc(manifest.Blobs(), func(part artifacts.Descriptor) bool {
		_, found := f.Cache.Find(part.Digest)
		return !found
	})
}

// document is a manifest or an index, as it arrived.
type document struct {
	*artifacts.Manifest
	text           []byte
	digest, origin string
}

// resolve follows an image's name to the manifest for its architecture. known is that manifest's digest, if any.
func (f *fetcher) resolve(ctx context.Context, image *artifacts.Image, known string) (document, error) {
	found, err := f.read(ctx, func() (*body, error) { return f.source.root(ctx, image, known) })
	_, want, _ := strings.Cut(image.Name, "@")
	for depth := 0; err == nil; depth++ {
		if want != "" && found.digest != want && found.digest != known {
			return found, refuse(damagedHint, "%s has the digest %s in place of %s", found.origin, found.digest, want)
		} else if !found.IsIndex() {
			break
		}
		if want = choose(found.Manifests, image.Host.Arch); want == "" || depth == maxIndexDepth {
			return found, refuse(archHint, "it is not built for linux/%s", image.Host.Arch)
		}
		found, err = f.read(ctx, func() (*body, error) { return f.source.manifest(ctx, image, want) })
	}
	return found, err
}

// choose returns the digest of an index's first entry for an architecture, or else of its first for any.
func choose(entries []artifacts.Descriptor, arch string) (digest string) {
	for _, entry := range entries {
		if entry.Platform == nil {
			digest = cmp.Or(digest, entry.Digest)
		} else if *entry.Platform == (artifacts.Platform{OS: "linux", Architecture: arch}) {
			return entry.Digest
		}
	}
	return digest
}

func (f *fetcher) read(ctx context.Context, open func() (*body, error)) (found document, err error) {
	err = f.retrying(ctx, func() error {
		b, err := open()
		if err != nil {
			return err
		}
		defer b.Close()
		found.origin = b.origin
		found.text, err = io.ReadAll(io.LimitReader(b, artifacts.MaxManifestSize))
		return err
	})
	if err != nil {
		return found, err
	}
	if found.Manifest, err = artifacts.ParseManifest(found.text); err != nil {
		return found, refuse("check that the name is that of a container image", "%v", err)
	}
	found.digest, err = artifacts.DigestOf(bytes.NewReader(found.text))
	return found, err
}

func (f *fetcher) blob(ctx context.Context, image *artifacts.Image, part artifacts.Descriptor) (artifacts.Entry, error) {
	turn := f.blobs.Get(part.Digest, func() *sync.Mutex { return new(sync.Mutex) })
	turn.Lock()
	defer turn.Unlock()
	if entry, cached := f.Cache.FindSound(part.Digest); cached {
		return entry, nil
	}
	label := fmt.Sprintf("%s %.8s", image.Name, artifacts.Hex(part.Digest))
	open := func() (*body, error) { return f.source.blob(ctx, image, part.Digest) }
	return f.store(ctx, label, image.Host.Arch, open, func(entry artifacts.Entry, b *body) error {
		if entry.Digest != part.Digest {
			return refuse(damagedHint, "%s has the digest %s in place of %s", b.origin, entry.Digest, part.Digest)
		}
		return nil
	})
}

// checkPlatform reads an image's config. An image with no index says only there what it runs on.
func checkPlatform(config artifacts.Entry, arch string) error {
	text, err := config.Read(maxConfigSize)
	var built artifacts.Platform
	if err == nil {
		err = json.Unmarshal(text, &built)
	}
	if err != nil {
		return refuse("check that the name is that of a container image", "its config is not valid: %v", err)
	} else if built != (artifacts.Platform{OS: "linux", Architecture: arch}) {
		return refuse(archHint, "it is built for %q", built.OS+"/"+built.Architecture)
	}
	return nil
}
