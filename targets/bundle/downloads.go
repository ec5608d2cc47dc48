package bundle

import (
	"cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

const fetchHint = "run rolec fetch, with the same inventory and variables"

func (b *builder) addDownloads(h *host) {
	b.requests.Add(h.Downloads...)
	for _, d := range h.Downloads {
		entry, pin, problem := b.findDownload(d)
		if problem != nil {
			b.problems.Add(problem)
			continue
		}
		b.used.PinDownload(d.Name, pin)
		b.contents.add(filesSection, d.Name, b.addArtifact(entry), entry.Size, d.Site.Task.Origin.Pos, d.Host)
		b.sbom.addDownload(d, entry.Digest)
		if !d.IsSums {
			h.checks.download(h, d, entry)
			d.TakeFromBundle(entry.Digest, cmp.Or(pin.Name, artifacts.FileName(d.URL)))
		}
	}
}

// findDownload returns the cached file that a step must get, having held it to the task's checksum.
func (b *builder) findDownload(d *artifacts.Download) (artifacts.Entry, lockfile.Download, *diag.Diagnostic) {
	pin, pinned := b.pins.Downloads[d.Name]
	entry, cached := b.cache.Find(pin.Digest)
	switch own := d.Checksum.Digest(); {
	case !pinned && d.Site.Task.SecretURL: // Its name may be a hash of the secret.
		return entry, pin, d.Errorf("this has not been fetched: %s has no pin for it", lockfile.Name).WithHint(fetchHint)
	case !pinned:
		return entry, pin, d.Errorf("%s has not been fetched: %s has no pin for it", d.Name, lockfile.Name).WithHint(fetchHint)
	case own != "" && own != pin.Digest:
		return entry, pin, d.Contradicts(pin)
	case !cached:
		return entry, pin, d.Errorf("%s is not in the cache", d.Name).WithHint(fetchHint)
	}
	want := d.Checksum
	if d.Sums != nil {
		var err error
		if want, err = b.cache.LookUp(d, b.pins.Downloads[d.Sums.Name].Digest); err != nil {
			return entry, pin, d.Errorf("cannot bundle %s: %v", d.Name, err).WithHint(fetchHint)
		}
	}
	if want.Hex != "" && !b.hasChecksum(entry, want) {
		return entry, pin, d.Errorf("the pinned %s does not have the checksum %s", d.Name, want).WithHint("if it has changed upstream, run: rolec fetch --update")
	}
	return entry, pin, nil
}

// verdict is the claim that the file with a digest has a checksum.
type verdict struct {
	digest   string
	checksum artifacts.Checksum
}

// hasChecksum reads a file at most once for all hosts, and never for its SHA-256, which writing verifies.
func (b *builder) hasChecksum(entry artifacts.Entry, want artifacts.Checksum) bool {
	if want.Digest() != "" {
		return want.Digest() == entry.Digest
	}
	claim := verdict{entry.Digest, want}
	if _, judged := b.verified[claim]; !judged {
		got, err := entry.Sum(want.Algorithm)
		b.verified[claim] = err == nil && got == want
	}
	return b.verified[claim]
}
