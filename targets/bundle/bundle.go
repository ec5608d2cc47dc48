// Package bundle packs programs, with all that they would download, for hosts
// that have no network. docs/offline.md describes the format.
//
// Each program is rewritten and then compiled by the shell target: a download
// becomes a verified copy, and images are imported by added tasks. All other
// steps, and the state folder, are those of the ordinary apply.sh, so a host can
// move between the two.
package bundle

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/packed"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/rpm"
)

var (
	//go:embed install.sh
	installScript string
	//go:embed install_apt.sh
	aptPart string
	//go:embed install_dnf.sh
	dnfPart string
	//go:embed images.sh
	imagesScript []byte
)

// Options say where a bundle's contents come from.
type Options struct {
	// LockDir is the folder of rolec.lock, and CacheDir the one that rolec fetch has filled.
	LockDir, CacheDir string
	// Packages, if set, is a folder of .deb and .rpm files.
	Packages string
	// WithoutSecrets leaves the secrets out, and in Bundle.Secrets.
	WithoutSecrets bool
}

// Bundle is the list of a bundle's files. The large ones are read only as it is written.
type Bundle struct {
	// Secrets holds, for each host that has any, the file that must reach it apart.
	Secrets map[string][]byte
	// HoldsSecrets says that the bundle itself must be kept secret.
	HoldsSecrets bool

	files map[string]*file
}

// file is one file of a bundle. Its bytes are content, or those of the file at source.
type file struct {
	mode    fs.FileMode
	content packed.Text
	source  string
	size    int64
	sha256  string
}

const (
	plainMode, scriptMode, secretMode fs.FileMode = 0o644, 0o755, 0o600

	// guard keeps a host's script from running with none of install.sh's checks.
	guard = `: "${ROLEC_BUNDLE:?run the install.sh of the bundle, not this script}"` + "\n"
)

// builder gathers a bundle.
type builder struct {
	*Bundle
	options Options
	cache   artifacts.Cache
	// pins are the project's, and used those of what is in the bundle.
	pins, used lockfile.Pins
	packages   *packageFolder
	// cachedDebs and cachedRPMs are by digest.
	cachedDebs map[string]*deb.Package
	cachedRPMs map[string]*rpm.Package
	contents   contents
	sbom       *sbom
	// requests are those of all hosts' downloads.
	requests artifacts.Requests
	// verified holds the checksums that files have been seen to have.
	verified map[verdict]bool
	problems diag.List
}

// New plans the bundle of some programs. It rewrites them, so that they serve no
// other target afterwards. With errors, it returns no bundle.
func New(programs []*ir.Program, options Options) (*Bundle, diag.List) {
	return NewDeferred(lists.Map(programs, (*ir.Program).Deferred), options)
}

// NewDeferred is New for a fleet too large to hold. It has only a few programs at a time.
func NewDeferred(programs []ir.Deferred, options Options) (*Bundle, diag.List) {
	b := &builder{
		Bundle:  &Bundle{Secrets: map[string][]byte{}, files: map[string]*file{}},
		options: options, cache: artifacts.CacheAt(options.CacheDir), contents: contents{}, sbom: newSBOM(), verified: map[verdict]bool{},
		cachedDebs: map[string]*deb.Package{}, cachedRPMs: map[string]*rpm.Package{},
	}
	lock, err := lockfile.Read(options.LockDir)
	if b.problems.Add(err); err != nil {
		return nil, b.problems
	}
	b.pins = lock.Pins
	if b.packages, err = readPackages(options.Packages, programs); err != nil {
		b.problems.Add(err)
		return nil, b.problems
	}
	for batch := range lists.Batches(programs) {
		b.addHosts(batch)
	}
	b.problems = append(b.problems, b.requests.Clashes()...)
	b.problems.Add(b.finish())
	if b.problems.HasErrors() {
		return nil, b.problems
	}
	return b.Bundle, b.problems
}

func scriptFile(host ir.Host) string { return "hosts/" + host.Name + "/apply.sh" }

func (b *Bundle) addText(path string, mode fs.FileMode, content []byte) {
	b.files[path] = &file{mode: mode, content: packed.Of(content), size: int64(len(content)), sha256: fmt.Sprintf("%x", sha256.Sum256(content))}
}

// addArtifact adds a file of the cache, once however many use it, and returns its path.
func (b *builder) addArtifact(entry artifacts.Entry) string {
	path := artifactPath(entry.Digest)
	b.files[path] = &file{mode: plainMode, source: entry.Path, size: entry.Size, sha256: artifacts.Hex(entry.Digest)}
	return path
}

func artifactPath(digest string) string { return artifacts.Folder + "/" + artifacts.Hex(digest) }

// finish adds the files that describe the others.
func (b *builder) finish() error {
	lock, err := (&lockfile.Lock{Pins: b.used}).Marshal()
	b.addText(lockfile.Name, plainMode, lock)
	parts := strings.NewReplacer("#include signature.sh\n", string(signatureScript), "#include install_apt.sh\n", aptPart, "#include install_dnf.sh\n", dnfPart)
	b.addText("install.sh", scriptMode, []byte(parts.Replace(installScript)))
	b.addText("CONTENTS.txt", plainMode, b.contents.text())
	materials, sbomErr := b.sbom.text(b.files)
	b.addText(sbomFile, plainMode, materials)
	// The count shows a SHA256SUMS that has lost lines.
	b.addText(artifacts.FormatFile, plainMode, fmt.Appendf(nil, "%s\nfiles %d\n", artifacts.Format, len(b.files)+1))
	var sums []byte
	for _, path := range b.paths() {
		sums = fmt.Appendf(sums, "%s  %s\n", b.files[path].sha256, path)
	}
	b.addText(sumsFile, plainMode, sums)
	return errors.Join(err, sbomErr)
}

func (b *Bundle) paths() []string { return slices.Sorted(maps.Keys(b.files)) }

// Size returns the bytes that the bundle has when it is unpacked.
func (b *Bundle) Size() (size int64) {
	for _, f := range b.files {
		size += f.size
	}
	return size
}
