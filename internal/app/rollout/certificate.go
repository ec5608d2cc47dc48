package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Certificate is one on a host that needs attention.
type Certificate struct {
	// Path describes the file instead, where its path must not be shown.
	Path string `json:"path"`
	// It is the Number-th of the Count in its file. Both are 0 if the file cannot be read.
	Number int               `json:"number"`
	Count  int               `json:"count"`
	Status CertificateStatus `json:"status"`
	// Expires is zero, and Hint empty, if it is unreadable.
	Expires time.Time `json:"expires,omitzero"`
	Hint    string    `json:"hint,omitempty"`
}

// CertificateStatus says what is wrong with a certificate, by its host's clock.
type CertificateStatus string

// The values of Certificate.Status.
const (
	Expiring   CertificateStatus = "expiring"
	Expired    CertificateStatus = "expired"
	Unreadable CertificateStatus = "unreadable"
)

// parseCertificate reads "STATUS TIME NUMBER COUNT PATH", a tab and a hint.
func parseCertificate(text string) Certificate {
	var c Certificate
	var expires string
	text, hint, _ := strings.Cut(text, "\t")
	_, _ = fmt.Sscan(showable(text), &c.Status, &expires, &c.Number, &c.Count) // apply.sh prints them all.
	words := strings.SplitN(text, " ", 5)
	c.Path = showable(words[len(words)-1])
	var err error
	if c.Expires, err = time.Parse(time.RFC3339, expires); err != nil {
		c.Status = Unreadable
	} else {
		c.Hint = showable(hint)
	}
	return c
}

// The list for people has so many sets of hosts, and for each so many certificates.
const shownHostSets, shownCertificates = 10, 5

// alike is hosts whose certificates read the same.
type alike struct {
	hosts, rows []string
	first       Certificate
}

// Certificates lists them for people, the most urgent first. It is empty if there are none.
func (r *Report) Certificates() string {
	sets := r.alikeInCertificates()
	if len(sets) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\nCertificates that expire within %d days:\n", ir.ExpiryDays)
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	isCut, otherHosts := false, 0
	for i, set := range sets {
		if i >= shownHostSets {
			otherHosts += len(set.hosts)
			continue
		}
		hosts := wording.List(set.hosts, 3)
		for _, row := range wording.Shortened(set.rows, shownCertificates) {
			fmt.Fprintf(table, "%s\t%s\n", hosts, row)
			hosts = ""
		}
		isCut = isCut || len(set.rows) > shownCertificates || len(set.hosts) > 3
	}
	table.Flush()
	if otherHosts > 0 {
		fmt.Fprintf(&out, "and others on %s\n", wording.Count(otherHosts, "more host"))
	}
	if isCut || otherHosts > 0 {
		out.WriteString("--report FILE lists them all.\n")
	}
	return out.String() + r.certificateHints()
}

func (r *Report) alikeInCertificates() []*alike {
	var sets []*alike
	byRows := map[string]*alike{}
	for _, h := range r.Hosts {
		if len(h.Certificates) == 0 {
			continue
		}
		sorted := slices.SortedStableFunc(slices.Values(h.Certificates), byUrgency)
		rows := lists.Map(sorted, Certificate.row)
		key := strings.Join(rows, "\n")
		if byRows[key] == nil {
			byRows[key] = &alike{rows: rows, first: sorted[0]}
			sets = append(sets, byRows[key])
		}
		byRows[key].hosts = append(byRows[key].hosts, wording.Printable(h.Name))
	}
	slices.SortStableFunc(sets, func(a, b *alike) int { return byUrgency(a.first, b.first) })
	return sets
}

// byUrgency puts those last whose end is not known.
func byUrgency(a, b Certificate) int {
	if a.Expires.IsZero() || b.Expires.IsZero() {
		return b.Expires.Compare(a.Expires)
	}
	return a.Expires.Compare(b.Expires)
}

func (c Certificate) row() string {
	file := c.Path
	if c.Count > 1 {
		file += fmt.Sprintf(" (%d of %d)", c.Number, c.Count)
	}
	switch date := c.Expires.Format(time.DateOnly); c.Status {
	case Expiring:
		return "expires " + date + "  " + file
	case Expired:
		return "expired " + date + "  " + file
	default:
		return "cannot be read      " + file
	}
}

// certificateHints gives each way to renew once, with some of the files that it is for.
func (r *Report) certificateHints() string {
	var hints []string
	paths := map[string][]string{}
	for _, h := range r.Hosts {
		for _, c := range h.Certificates {
			hint := cmp.Or(c.Hint, "see whether it is damaged, or only root can read it")
			hints, paths[hint] = lists.AppendNew(hints, hint), append(paths[hint], c.Path)
		}
	}
	lines := lists.Map(hints, func(hint string) string {
		return "hint: " + wording.List(lists.Distinct(paths[hint]), 2) + ": " + hint
	})
	return strings.Join(wording.Shortened(lines, shownHostSets), "\n") + "\n"
}
