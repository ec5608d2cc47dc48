package fetch

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

const updateHint = "find out why it changed; if you trust the new content, run: rolec fetch --update"

// file fetches the one file that these steps want.
func (f *fetcher) file(ctx context.Context, same []*artifacts.Download) {
	pin, problems := f.Pins.Downloads[same[0].Name], artifacts.Clashes(same)
	if f.Update {
		pin = lockfile.Download{}
	}
	for _, d := range same {
		if own := d.Checksum.Digest(); own != "" && pin.Digest != "" && own != pin.Digest {
			problems.Add(d.Contradicts(pin))
		}
	}
	if len(problems) > 0 {
		f.report(problems...)
		return
	}
	item, err := f.obtainFile(ctx, same, pin)
	if err == nil {
		f.done(item)
		return
	}
	for _, d := range same {
		f.report(d.Errorf("cannot fetch %s: %v", d.Name, err).WithHint("%s", hintFor(err)))
	}
}

func (f *fetcher) obtainFile(ctx context.Context, same []*artifacts.Download, pin lockfile.Download) (Item, error) {
	d := same[0]
	if slices.ContainsFunc(same, func(other *artifacts.Download) bool { return formOf(other) != formOf(d) }) {
		return Item{}, refuse("give the tasks the same Accept header and the same decompress, or make their URLs differ", "tasks ask for it in different forms")
	}
	checksums, err := f.checksums(same)
	if err != nil {
		return Item{}, err
	}
	known := pin
	for _, checksum := range checksums {
		known.Digest = cmp.Or(known.Digest, checksum.Digest())
	}
	if offered := f.offered.Downloads[d.Name]; pin.Digest == "" && (known.Digest == "" || known.Digest == offered.Digest) {
		known = offered
	}

	if entry, cached := f.Cache.FindSound(known.Digest); cached {
		if pin.Digest == "" && len(f.From) == 0 {
			known.Name = f.askName(ctx, same)
		}
		return Item{Name: d.Name, FileName: known.Name, Digest: entry.Digest, Size: entry.Size, WasCached: true}, judge(entry, "the cached file", pin, checksums)
	}
	var from string
	open := func() (*body, error) { return f.source.file(ctx, d, known.Digest) }
	entry, err := f.store(ctx, d.Name, d.Host.Arch, open, func(entry artifacts.Entry, b *body) error {
		known.Name = cmp.Or(known.Name, ownName(b, d))
		if len(f.From) > 0 && known.Digest == "" && !d.IsHidden() {
			from = b.origin
		}
		return judge(entry, b.origin, pin, checksums)
	})
	return Item{Name: d.Name, FileName: known.Name, Digest: entry.Digest, Size: entry.Size, From: from}, err
}

// form is what, besides its URL, decides the bytes that a step gets.
type form struct {
	accept  string
	encoded bool
}

func formOf(d *artifacts.Download) (v form) {
	lines, _ := ir.KnownList(d.Transfer.Headers)
	for _, line := range lines {
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, "Accept") {
			v.accept = value
		}
	}
	v.encoded = d.Transfer.KeepEncoding
	return v
}

// checksums returns those that the tasks give a file.
func (f *fetcher) checksums(same []*artifacts.Download) (all []artifacts.Checksum, err error) {
	for _, d := range same {
		checksum := d.Checksum
		if d.Sums != nil {
			if checksum, err = f.lookUp(d); err != nil {
				return nil, refuse("check the task's checksum", "%v", err)
			}
		}
		if checksum.Hex != "" && !slices.Contains(all, checksum) {
			all = append(all, checksum)
		}
	}
	return all, nil
}

func (f *fetcher) lookUp(d *artifacts.Download) (artifacts.Checksum, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, item := range f.items {
		if item.Name == d.Sums.Name {
			return f.Cache.LookUp(d, item.Digest)
		}
	}
	return artifacts.Checksum{}, errors.New("its list of checksums was not fetched")
}

// judge holds a file to its checksums and its pin.
func judge(entry artifacts.Entry, origin string, pin lockfile.Download, checksums []artifacts.Checksum) error {
	for _, want := range checksums {
		if want.Digest() == entry.Digest {
			continue
		}
		got, err := entry.Sum(want.Algorithm)
		if err != nil {
			return err
		} else if got != want {
			return refuse("check the task's URL and checksum; if both are right, the file is damaged or was changed",
				"%s has the digest %s, but its checksum is %s", origin, got, want)
		}
	}
	if pin.Digest != "" && entry.Digest != pin.Digest {
		return changed(origin, entry.Digest, pin.Digest)
	}
	return nil
}

func changed(origin, got, pinned string) error {
	return refuse(updateHint, "it has changed: %s has the digest %s, but %s pins %s", origin, got, lockfile.Name, pinned)
}

// ownName returns what the source calls a file, or "" if that is what its URL says.
func ownName(b *body, d *artifacts.Download) string {
	if b.name == artifacts.FileName(d.URL) || !lockfile.IsFileName(b.name) {
		return ""
	}
	return b.name
}

// askName asks the server what it calls a file that another project has cached,
// if a step could be putting it into a folder under that name.
func (f *fetcher) askName(ctx context.Context, same []*artifacts.Download) string {
	for _, d := range same {
		if mayTakeServersName(d) {
			b, err := f.source.file(ctx, d, "")
			if err != nil {
				return ""
			}
			defer b.Close()
			return ownName(b, d)
		}
	}
	return ""
}

func mayTakeServersName(d *artifacts.Download) bool {
	switch step := d.Site.Step.(type) {
	case *ir.Fetch:
		dest, _ := ir.Known(step.Path)
		return path.Base(dest) != artifacts.FileName(d.URL)
	case *ir.Download:
		return step.Name == nil
	}
	return false
}
