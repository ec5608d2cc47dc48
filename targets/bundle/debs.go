package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
)

// packageFolder holds the .deb files for all hosts under "", and those for one platform under its name.
type packageFolder struct {
	shelves map[string][]*deb.Package
	// arches are those of the hosts.
	arches []string
}

func readPackages(dir string, programs []*ir.Program) (*packageFolder, error) {
	folder := &packageFolder{shelves: map[string][]*deb.Package{}}
	if dir == "" {
		return folder, nil
	}
	var problems []error
	total := 0
	for _, program := range programs {
		folder.arches = append(folder.arches, program.Host.Arch)
		for _, shelf := range []string{"", program.Host.Platform} {
			if _, read := folder.shelves[shelf]; !read {
				debs, err := readShelf(filepath.Join(dir, shelf), shelf != "")
				folder.shelves[shelf], problems, total = debs, append(problems, err), total+len(debs)
			}
		}
	}
	if err := errors.Join(problems...); err != nil || total > 0 {
		return folder, err
	}
	return nil, diag.Errorf(diag.Pos{}, "%s has no .deb file for these hosts", dir).WithHint("put them directly in it, or in a folder that is named after a platform")
}

func readShelf(dir string, optional bool) (debs []*deb.Package, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return nil, diag.Errorf(diag.Pos{}, "cannot read the packages: %v", err).WithHint("give --packages a folder of .deb files")
	}
	var problems []error
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".deb" {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		p, err := deb.Read(name)
		if err != nil {
			problems = append(problems, diag.Errorf(diag.Pos{}, "cannot bundle %s: %v", name, err).WithHint("download it again, or take it away"))
		} else if at := slices.IndexFunc(debs, func(other *deb.Package) bool { return other.FileName() == p.FileName() }); at < 0 {
			debs = append(debs, p)
		} else if debs[at].SHA256 != p.SHA256 {
			problems = append(problems, diag.Errorf(diag.Pos{}, "%s and %s are different builds of %s %s", debs[at].Path, name, p.Name, p.Version).
				WithHint("keep one, or put each in a folder that is named after its platform"))
		}
	}
	slices.SortFunc(debs, func(a, b *deb.Package) int { return strings.Compare(a.FileName(), b.FileName()) })
	return debs, errors.Join(problems...)
}

// mayHaveApt is false of the platforms that are known to have another package manager, or none.
func mayHaveApt(host ir.Host) bool {
	found, _ := platform.Find(host.Platform)
	return found.OS == nil || found.OS.Packages == platform.Apt
}

// of returns the packages that a host can install.
func (f *packageFolder) of(host ir.Host) []*deb.Package {
	if !mayHaveApt(host) {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(f.shelves[""], f.shelves[host.Platform]), func(p *deb.Package) bool {
		return p.Arch != "all" && p.Arch != host.Arch
	})
}

// addRepositories adds the shelves that a host reads, each with an index for apt.
func (b *builder) addRepositories(h *host) {
	host := h.Program.Host
	usable := b.packages.of(host)
	for _, shelf := range []string{"", host.Platform} {
		dir, index, used := path.Join(artifacts.PackagesFolder, shelf), "", false
		for _, p := range b.packages.shelves[shelf] {
			if p.Arch != "all" && !slices.Contains(b.packages.arches, p.Arch) {
				continue
			}
			name := dir + "/" + p.FileName()
			index += p.IndexEntry(name)
			if slices.Contains(usable, p) {
				b.addDeb(name, p, "", host)
				used = true
			}
		}
		if used {
			b.addText(dir+"/Packages", plainMode, []byte(index))
			h.checks.add("repository", dir)
		}
	}
}

// addDeb adds a package's file for a host. origin is its repository, and empty if it was collected by hand.
func (b *builder) addDeb(name string, p *deb.Package, origin string, host ir.Host) {
	b.files[name] = &file{mode: plainMode, source: p.Path, size: p.Size, sha256: p.SHA256}
	title := p.Name + " " + p.Version + " (" + p.Arch + ")"
	b.contents.add(packagesSection, title, name, p.Size, diag.Pos{}, host)
	if entry := b.contents.entry(packagesSection, title); origin != "" {
		entry.places = append(entry.places, "from "+origin)
	}
}
