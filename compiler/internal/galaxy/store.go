package galaxy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The store has a folder for each requirement, named after all that it says. So a copy
// there cannot be taken for another's, and no change to the repository can forge one.

// Stamp names the file that is written last in such a folder. It holds Request.Revision.
const Stamp = "installed-for"

// Install says how to fill a folder of the store.
type Install struct {
	Kind Kind
	// Title is such as "the base's role acme.web (1.2.0)".
	Title string
	Dir   string
	// Requirements is the text of a file for ansible-galaxy, which is to run in Dir.
	Requirements string
	// FromBase says that it expects the base's files in Dir/base.
	FromBase bool
	// WithDependencies is false where they must be judged before they are installed.
	WithDependencies bool
	// Needed says that nothing can be compared without it. Otherwise both sides lack it alike.
	Needed bool
}

// Copies names the folder of Install.Dir that ansible-galaxy is to install into.
func (k Kind) Copies() string { return string(k) + "s" }

func (p *planner) storeOf(r *requirement) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q", p.Work.Root.Top().OnDisk(), r.wanted))
	return filepath.Join(p.Store, fmt.Sprintf("%.10x", key))
}

// stored returns the copies of a requirement in its own folder, or in that of one which depends on it.
// Where it must be fresh, a branch or a range counts only if it was installed for this base.
func (p *planner) stored(r *requirement, fresh bool) (copies []*held) {
	for owner := r; owner != nil && copies == nil && p.Store != ""; owner = owner.parent {
		stamp, err := os.ReadFile(filepath.Join(p.storeOf(owner), Stamp))
		if err != nil || fresh && r.canMove() && strings.TrimSpace(string(stamp)) != p.Revision {
			continue
		}
		folder, names := filepath.Join(p.storeOf(owner), r.kind.Copies()), []string{r.name}
		if r.name == "" {
			names = collectionsIn(folder)
		}
		for _, name := range names {
			if h := holdOutside(r.kind, name, folder); h != nil && r.allows(h.version) {
				copies = append(copies, h)
			}
		}
	}
	return copies
}

// entry is a requirement as ansible-galaxy reads it.
type entry struct {
	Name    string `json:"name,omitempty"`
	Src     string `json:"src,omitempty"`
	SCM     string `json:"scm,omitempty"`
	Source  string `json:"source,omitempty"`
	Type    string `json:"type,omitempty"`
	Version string `json:"version,omitempty"`
}

// install writes the requirement anew, so that ansible-galaxy reads nothing that was not judged here.
func (p *planner) install(r *requirement, ofBase bool) Install {
	in := Install{Kind: r.kind, Dir: p.storeOf(r), WithDependencies: ofBase || p.Trusts}
	source := cmp.Or(r.source, r.listed)
	if known := p.withSourceOf(r); known != nil && r.digest != "" {
		// Also for the work tree, whose folder may have more than the digest covers.
		inRepository, _ := filepath.Rel(known.home.Top().Abs(), known.home.Join(source).Abs()) // Both are absolute.
		in.FromBase, source = true, "./base/"+inRepository
	} else if r.isRelative() {
		source = filepath.Join(p.Work.Root.Join(r.home.Abs()).OnDisk(), source)
	}
	e := entry{Name: r.name, Src: source, SCM: r.method, Version: r.version}
	if r.kind == Collection {
		e = entry{Name: source, Source: r.server, Type: r.method, Version: r.version}
		if r.source != "" && !r.isGitCollection() {
			e.Version = ""
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string][]entry{r.kind.Copies(): {e}}) // Strings always can be.
	in.Requirements = strings.TrimSpace(text.String())
	return in
}

var (
	listedName   = regexp.MustCompile(`^\w[\w-]*\.\w[\w.-]*$`)
	plainName    = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)
	plainVersion = regexp.MustCompile(`^([\w<>=!][\w.+/<>=!,-]*)?$`)
)

// withSourceOf returns one of the base's requirements that has the same source, or nil.
func (p *planner) withSourceOf(r *requirement) *requirement {
	for _, known := range p.known {
		if known.kind == r.kind && known.source == r.source && known.method == r.method && known.server == r.server && known.digest == r.digest {
			return known
		}
	}
	return nil
}

// distrust says why a stranger may not have a requirement installed, if that is so.
func (p *planner) distrust(r *requirement) string {
	switch {
	case r.isGitCollection():
		return "ansible-galaxy copies what a git repository's links lead to into a collection"
	case p.withSourceOf(r) == nil && (r.source != "" || r.server != ""):
		return "the base installs nothing from its source"
	case !plainName.MatchString(r.name) || r.listed != "" && !listedName.MatchString(r.listed):
		return "its name is not plain"
	case !plainVersion.MatchString(r.version) || strings.Contains(r.version, ".."):
		return "its version is not plain"
	}
	return ""
}
