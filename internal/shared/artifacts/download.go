package artifacts

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Download is one file that a step downloads.
type Download struct {
	// Name is the URL less its credentials, and is all that may be printed or stored.
	Name, URL string
	Host      ir.Host
	Site      *wiring.Site
	Transfer  ir.Transfer
	// Checksum is the task's own. If the task looks that up, Sums is the list that
	// has it, and Checksum names only the algorithm.
	Checksum Checksum
	Sums     *Download
	// IsSums marks such a list.
	IsSums bool
}

// Errorf returns an error at the task that asks for the file.
func (d *Download) Errorf(format string, args ...any) *diag.Diagnostic {
	return ForHost(d.Host, diag.Errorf(d.Site.Task.Origin.Pos, format, args...))
}

// operands are the parts of a step that say what it downloads.
type operands struct {
	url      *ir.Expr
	transfer *ir.Transfer
	pin      *ir.Pin
	// checksum is nil for a step that takes none.
	checksum *ir.Expr
}

func operandsOf(step ir.Step) (operands, bool) {
	var o operands
	switch step := step.(type) {
	case *ir.Fetch:
		o = operands{&step.URL, &step.Transfer, &step.Pin, &step.Checksum}
	case *ir.Download:
		o = operands{&step.URL, &step.Transfer, &step.Pin, &step.Checksum}
	case *ir.Unpack:
		o = operands{&step.URL, &step.Transfer, &step.Pin, nil}
	case *ir.SigningKey:
		o = operands{&step.From, &step.Transfer, &step.Pin, nil}
	case *ir.KeyFile:
		o = operands{&step.URL, &ir.Transfer{}, &step.Pin, nil}
	case *ir.Package:
		o = operands{&step.Archive, &ir.Transfer{}, &step.Pin, nil}
	}
	return o, o.url != nil && *o.url != nil
}

func (n *Needs) addDownload(site *wiring.Site) *diag.Diagnostic {
	if key, ok := site.Step.(*ir.SigningKey); ok && key.Keyserver != nil && !key.Absent {
		return Unbundlable(site.Task, "it asks a keyserver", "give the key by url, file or data")
	}
	o, downloads := operandsOf(site.Step)
	if !downloads {
		return nil
	}
	needsSums := o.checksum != nil && n.needsSums(*o.checksum)
	if n.staysLocal(*o.url) {
		if needsSums {
			return Unbundlable(site.Task, "hosts reach its URL, but not its list of checksums", "give the digest itself, or list the start of both in rolec_reachable_urls")
		}
		return nil
	}
	url, known := ir.Known(*o.url)
	if !known && ir.IsSecret(*o.url) {
		return Unbundlable(site.Task, "its URL has a secret that is not at hand", "make the secret with: rolec secrets")
	} else if !known {
		return Unbundlable(site.Task, "only the node knows its URL", "take the URL from variables, or list its start in rolec_reachable_urls")
	} else if !strings.Contains(url, "://") {
		return nil
	}
	download := &Download{URL: url, Host: n.Program.Host, Site: site, Transfer: *o.transfer}
	if o.checksum != nil {
		checksum, known := ir.Known(*o.checksum)
		if needsSums && !known {
			return Unbundlable(site.Task, "only the node knows the URL of its checksums", "take the URL from variables, or list its start in rolec_reachable_urls")
		}
		if checksum == "sha256:"+o.pin.SHA256 {
			checksum = "" // Pin has put it there, and not the task.
		}
		algorithm, digest, _ := strings.Cut(checksum, ":")
		if !strings.Contains(digest, "://") {
			download.Checksum = Checksum{algorithm, digest}
		} else if needsSums {
			sums := *download
			sums.URL, sums.IsSums = digest, true
			sums.Name = sums.name()
			download.Checksum.Algorithm, download.Sums = algorithm, &sums
			n.Downloads = append(n.Downloads, &sums)
		}
	}
	download.Name = download.name()
	n.Downloads = append(n.Downloads, download)
	return nil
}

// needsSums reports whether a step looks its checksum up at a URL that the host cannot reach offline.
func (n *Needs) needsSums(checksum ir.Expr) bool {
	_, start, _ := strings.Cut(ir.KnownStart(checksum), ":")
	return strings.Contains(start, "://") && !n.staysLocal(ir.Text(start))
}

// staysLocal reports whether the start of a URL or path shows that the host can reach it offline.
func (n *Needs) staysLocal(place ir.Expr) bool {
	start := ir.KnownStart(place)
	return strings.HasPrefix(start, "/") || strings.HasPrefix(strings.ToLower(start), "file://") ||
		slices.ContainsFunc(n.Program.Offline.ReachableURLs, func(prefix string) bool {
			_, found := CutPrefix(withoutUser(start), prefix)
			return found
		})
}
