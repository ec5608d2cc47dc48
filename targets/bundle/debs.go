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
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// packageFolder holds the files for all hosts under "", and those for one platform under its name.
type packageFolder struct {
	shelves map[string][]*deb.Package
	rpms    map[string][]*rpm.Package
	// arches are those of the hosts.
	arches []string
}

func readPackages(dir string, programs []ir.Deferred) (*packageFolder, error) {
	folder := &packageFolder{shelves: map[string][]*deb.Package{}, rpms: map[string][]*rpm.Package{}}
	if dir == "" {
		return folder, nil
	}
	var problems []error
	total := 0
	for _, program := range programs {
		folder.arches = lists.AppendNew(folder.arches, program.Host.Arch)
		for _, shelf := range []string{"", program.Host.Platform} {
			if _, read := folder.shelves[shelf]; !read {
				debs, err := readShelf(filepath.Join(dir, shelf), shelf != "", ".deb", deb.Read, debFile)
				folder.shelves[shelf] = debs
				if err == nil {
					folder.rpms[shelf], err = readShelf(filepath.Join(dir, shelf), shelf != "", ".rpm", rpm.Read, rpmFile)
				}
				problems, total = append(problems, err), total+len(debs)+len(folder.rpms[shelf])
			}
		}
	}
	if err := errors.Join(problems...); err != nil || total > 0 {
		return folder, err
	}
	return nil, diag.Errorf(diag.Pos{}, "%s has no .deb or .rpm file for these hosts", dir).WithHint("put them directly in it, or in a folder that is named after a platform")
}

// packageFile is what packages of both kinds have. name is the one that the bundle gives the file.
type packageFile struct {
	title, name, path, sha256 string
	size                      int64
}

func debFile(p *deb.Package) packageFile {
	return packageFile{p.Name + " " + p.Version + " (" + p.Arch + ")", p.FileName(), p.Path, p.SHA256, p.Size}
}

func readShelf[P any](dir string, optional bool, ending string, read func(string) (P, error), fileOf func(P) packageFile) (all []P, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return nil, diag.Errorf(diag.Pos{}, "cannot read the packages: %v", err).WithHint("give --packages a folder of .deb or .rpm files")
	}
	var problems []error
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ending {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		p, err := read(name)
		if err != nil {
			problems = append(problems, diag.Errorf(diag.Pos{}, "cannot bundle %s: %v", name, err).WithHint("download it again, or take it away"))
		} else if at := slices.IndexFunc(all, func(other P) bool { return fileOf(other).name == fileOf(p).name }); at < 0 {
			all = append(all, p)
		} else if other := fileOf(all[at]); other.sha256 != fileOf(p).sha256 {
			problems = append(problems, diag.Errorf(diag.Pos{}, "%s and %s are different builds of %s", other.path, name, other.title).
				WithHint("keep one, or put each in a folder that is named after its platform"))
		}
	}
	slices.SortFunc(all, func(a, b P) int { return strings.Compare(fileOf(a).name, fileOf(b).name) })
	return all, errors.Join(problems...)
}

// mayHave is false of the platforms that are known to have another package manager, or none.
func mayHave(host ir.Host, manager platform.PackageManager) bool {
	found, _ := platform.Find(host.Platform)
	return found.OS == nil || found.OS.Packages == manager
}

// of returns the packages that a host can install.
func (f *packageFolder) of(host ir.Host) []*deb.Package {
	if !mayHave(host, platform.Apt) {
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
				b.addPackageFile(name, debFile(p), "", host)
				used = true
			}
		}
		if used {
			b.addText(dir+"/Packages", plainMode, []byte(index))
			h.checks.add("repository", dir)
		}
	}
}

// addPackageFile adds one for a host. origin is its repository, and empty if it was collected by hand.
func (b *builder) addPackageFile(name string, p packageFile, origin string, host ir.Host) {
	b.files[name] = &file{mode: plainMode, source: p.path, size: p.size, sha256: p.sha256}
	b.contents.add(packagesSection, p.title, name, p.size, diag.Pos{}, host)
	if entry := b.contents.entry(packagesSection, p.title); origin != "" {
		entry.places = lists.AppendNew(entry.places, "from "+origin)
	}
}
