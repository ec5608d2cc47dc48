package bundle

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/artifacts"
	"github.com/rolec/rolec/internal/deb"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/wiring"
)

// growth is the guess at how much larger an archive or an image is once unpacked.
const growth = 3

// nowhere is a field that has no value.
const nowhere = "-"

// checklist is the file "needs": what install.sh verifies of a host. A line is a
// kind and its fields, parted by tabs. install.sh has a function for each kind.
type checklist struct{ lines []string }

func (c *checklist) add(kind string, fields ...string) {
	if line := strings.Join(append([]string{kind}, fields...), "\t") + "\n"; !slices.Contains(c.lines, line) {
		c.lines = append(c.lines, line)
	}
}

func (c *checklist) text() []byte { return []byte(strings.Join(c.lines, "")) }

func (c *checklist) machine(host ir.Host) { c.add("machine", platform.Machines[host.Arch]) }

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
	c.add("image", kibibytes(growth*i.size), i.Namespace, i.Name, i.manifest)
}

// programs notes those that the run needs and cannot bring itself. apply.sh has to assume that
// any command could install any program; offline, only the bundle's packages can.
func (c *checklist) programs(h *host, debs []*deb.Package) {
	for _, site := range h.Sites {
		program, pkg := programOf(site.Step)
		if program != "" && isCertain(site) && !slices.ContainsFunc(debs, func(p *deb.Package) bool { return p.Name == cmp.Or(pkg, program) }) &&
			!slices.ContainsFunc(h.Sites, func(other *wiring.Site) bool { return path.Base(other.Path) == program }) {
			c.add("program", program)
		}
	}
}

// programOf returns a program that a step runs, and its package if that has another name.
func programOf(step ir.Step) (program, pkg string) {
	switch step := step.(type) {
	case *ir.Unit:
		return "systemctl", "systemd"
	case *ir.Unpack:
		name, _ := ir.Known(cmp.Or(step.Archive, step.URL))
		if step.Creates != nil {
			return "", ""
		} else if strings.HasSuffix(name, ".zip") {
			return "unzip", ""
		} else if strings.Contains(path.Base(name), ".tar") || strings.HasSuffix(name, ".tgz") {
			return "tar", ""
		}
	}
	return "", ""
}
