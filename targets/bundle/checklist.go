package bundle

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// growth is the guess at how much larger an archive or an image is once unpacked.
const growth = 3

// nowhere is a field that has no value.
const nowhere = "-"

// checklist is the file "needs": what install.sh verifies of a host. A line is a
// kind and its fields, parted by tabs. install.sh has a function for each kind.
type checklist struct{ lines []string }

func (c *checklist) add(kind string, fields ...string) {
	line := strings.Join(append([]string{kind}, fields...), "\t") + "\n"
	c.lines = lists.AppendNew(c.lines, line)
}

func (c *checklist) text() []byte { return []byte(strings.Join(c.lines, "")) }

func (c *checklist) machine(host ir.Host) { c.add("machine", platform.Machines[host.Arch]) }

// secrets notes the second and third lines of a file of secrets, which name its host and its revision.
func (c *checklist) secrets(file []byte) {
	c.add("secrets", strings.SplitN(string(file), "\n", 4)[1:3]...)
}

func kibibytes(size int64) string { return strconv.FormatInt((size+1023)/1024, 10) }

// place returns a path as a field, if it is known, can be one, and is no secret.
func place(site *wiring.Site, e ir.Expr) string {
	known, _ := ir.Known(e)
	if !path.IsAbs(known) || strings.ContainsAny(known, "\t\n") || site.Task.SecretArguments {
		return nowhere
	}
	return known
}

// download notes the room that a step needs, unless its work is done.
func (c *checklist) download(h *host, d *artifacts.Download, entry artifacts.Entry) {
	size, unpacked := kibibytes(entry.Size), kibibytes(growth*entry.Size)
	switch step := d.Site.Step.(type) {
	case *ir.Unpack:
		c.add("archive", size, unpacked, place(d.Site, step.Into), place(d.Site, step.Creates))
	case *ir.Download:
		if unpackersOf(step.Name) == nil {
			unpacked = size
		}
		c.add("stock", size, unpacked, artifacts.Hex(entry.Digest))
	case *ir.Fetch:
		dest, into := place(d.Site, ir.Text(d.Site.Path)), nowhere
		for _, site := range h.Sites {
			if unpack, ok := site.Step.(*ir.Unpack); ok && unpack.Archive == ir.Text(dest) {
				into = place(site, unpack.Into)
			}
		}
		c.add("download", size, unpacked, into, dest, artifacts.Hex(entry.Digest))
	}
}

func (c *checklist) image(i image) {
	c.add("program", "tar")
	if own := i.containerd; own != nil {
		c.add("containerd", own.Socket, own.Root, own.Ctr)
	}
	c.add("image", kibibytes(growth*i.size), i.Namespace, i.Name, i.manifest)
}

// programs notes those that the run needs and cannot bring itself. apply.sh has to assume that
// any command could install any program; offline, only the bundle's packages can.
func (c *checklist) programs(h *host, debs []*deb.Package) {
	need := func(kind, program string, more ...string) {
		if !slices.ContainsFunc(debs, func(p *deb.Package) bool { return p.Name == cmp.Or(packageOf[program], program) }) &&
			len(h.rpms.serving("/usr/bin/"+program))+len(h.rpms.serving(program)) == 0 &&
			!slices.ContainsFunc(h.Sites, func(other *wiring.Site) bool { return path.Base(other.Path) == program }) {
			c.add(kind, append([]string{program}, more...)...)
		}
	}
	for _, program := range h.Program.Offline.Programs {
		need("program", program)
	}
	for _, site := range h.Sites {
		if !isCertain(site) {
			continue
		}
		switch step := site.Step.(type) {
		case *ir.Unit:
			need("program", "systemctl")
		case *ir.Tree:
			for _, layer := range step.Layers {
				if layer.Kind == ir.ArchiveLayer && layer.If == nil {
					for _, program := range unpackersOf(layer.From) {
						need("unpacker", program, nowhere)
					}
				}
			}
		case *ir.Unpack:
			if creates := place(site, step.Creates); step.Creates == nil || creates != nowhere {
				for _, program := range unpackersOf(cmp.Or(step.Archive, step.URL)) {
					need("unpacker", program, creates)
				}
			}
		}
	}
}

// packageOf has the programs whose packages have another name.
var packageOf = map[string]string{"systemctl": "systemd", "xz": "xz-utils"}

// decompressors has the program that tar runs for each ending of a name.
var decompressors = map[string]string{
	".gz": "gzip", ".tgz": "gzip", ".xz": "xz", ".txz": "xz", ".bz2": "bzip2", ".tbz2": "bzip2", ".zst": "zstd",
}

// unpackersOf returns the programs that unpack an archive, as far as its name tells.
func unpackersOf(archive ir.Expr) []string {
	name, _, _ := strings.Cut(ir.KnownEnd(archive), "?")
	switch ending := path.Ext(name); {
	case ending == ".zip":
		return []string{"unzip"}
	case decompressors[ending] != "":
		return []string{"tar", decompressors[ending]}
	case strings.Contains(path.Base(name), ".tar"):
		return []string{"tar"}
	}
	return nil
}
