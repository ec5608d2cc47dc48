package fetch

import (
	"archive/tar"
	"context"
	"io"
	"os"
	"path"
	"strings"

	"github.com/rolec/rolec/internal/shared/artifacts"
)

// Images by hand are OCI layouts, as folders or as tar archives. An archive is
// never unpacked: its members are read where they lie.

const saveHint = "save it there as an OCI layout, with: skopeo copy --preserve-digests docker://NAME oci-archive:FILE.tar:NAME"

// nameAnnotations are where tools put an image's name.
var nameAnnotations = []string{"io.containerd.image.name", "org.opencontainers.image.ref.name"}

// addArchive notes what a tar archive has of a layout. Any other file has nothing.
func (f *folders) addArchive(name string) {
	file, err := os.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	for members := tar.NewReader(file); ; {
		header, err := members.Next()
		if err != nil {
			return
		}
		if offset, err := file.Seek(0, io.SeekCurrent); err == nil && header.Typeflag == tar.TypeReg {
			f.addLayoutFile("/"+header.Name, newPiece(name, offset, header.Size))
		}
	}
}

func (f *folders) addLayoutFile(name string, file *piece) {
	if dir, base := path.Split(name); strings.HasSuffix(dir, "/blobs/sha256/") {
		f.blobs["sha256:"+base] = file
	} else if base == "index.json" {
		for _, entry := range readIndex(file) {
			for _, annotation := range nameAnnotations {
				if image, ok := artifacts.FullImageName(entry.Annotations[annotation]); ok {
					f.images[image] = append(f.images[image], entry)
					break
				}
			}
		}
	}
}

// readIndex returns the entries of a file, if it is an index.
func readIndex(file *piece) []artifacts.Descriptor {
	b, err := file.open()
	if err != nil {
		return nil
	}
	defer b.Close()
	text, _ := io.ReadAll(io.LimitReader(b, artifacts.MaxManifestSize)) // What is cut short does not parse.
	if index, err := artifacts.ParseManifest(text); err == nil {
		return index.Manifests
	}
	return nil
}

func (f *folders) root(ctx context.Context, image *artifacts.Image, digest string) (*body, error) {
	_, named, _ := strings.Cut(image.Name, "@")
	for _, candidate := range []string{digest, named, choose(f.images[image.Name], image.Host.Arch)} {
		if f.blobs[candidate] != nil {
			return f.manifest(ctx, image, candidate)
		}
	}
	return nil, refuse(saveHint, "it is in no folder of --from")
}

func (f *folders) manifest(ctx context.Context, image *artifacts.Image, digest string) (*body, error) {
	if blob := f.blobs[digest]; blob != nil && !blob.has(digest) {
		return nil, refuse("copy it again", "%s is damaged", blob.path)
	}
	return f.blob(ctx, image, digest)
}

func (f *folders) blob(_ context.Context, _ *artifacts.Image, digest string) (*body, error) {
	if blob := f.blobs[digest]; blob != nil {
		return blob.open()
	}
	return nil, refuse(saveHint, "its part %s is in no folder of --from", digest)
}
