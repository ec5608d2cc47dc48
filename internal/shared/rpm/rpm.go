// Package rpm reads the headers of RPM packages, judges their dependencies, and writes the index by which dnf finds them.
package rpm

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	rpmutils "github.com/sassoftware/go-rpmutils"
)

// Package is one .rpm file.
type Package struct {
	// Arch is as rpm spells it, and "src" for a package of sources.
	Name, Arch string
	Version    Version
	// Stream is the modular stream that it belongs to, as NAME:STREAM, if it does.
	Stream string
	// Path, Size and SHA256 (in hexadecimal) are the file's.
	Path   string
	Size   int64
	SHA256 string

	installedSize int64
	files         []string
	// relations is by the index's name for each kind.
	relations map[string][]Dependency
}

// kinds has the header's tags for the names, flags and versions of each kind of relation.
var kinds = []struct {
	name                   string
	names, flags, versions int
}{
	{"provides", 1047, 1112, 1113}, {"requires", 1049, 1048, 1050}, {"conflicts", 1054, 1053, 1055}, {"obsoletes", 1090, 1114, 1115},
	{"recommends", 5046, 5048, 5047}, {"suggests", 5049, 5051, 5050}, {"supplements", 5052, 5054, 5053}, {"enhances", 5055, 5057, 5056},
}

// The tags that the library has no names for.
const sourcePackage, modularityLabel = 1106, 5096

// Read reads an .rpm file to its end.
func Read(name string) (*Package, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := Parse(file)
	if err == nil {
		p.Path = name
	}
	return p, err
}

// Parse reads the content of one. It does not verify a signature.
func Parse(content io.ReadSeeker) (*Package, error) {
	sum := sha256.New()
	in := bufio.NewReader(io.TeeReader(content, sum))
	header, err := rpmutils.ReadHeader(in)
	if err != nil {
		return nil, fmt.Errorf("it is not an RPM package, or is damaged: %w", err)
	} else if _, err := io.Copy(io.Discard, in); err != nil {
		return nil, err
	}
	size, err := content.Seek(0, io.SeekEnd)
	if signed, _ := header.GetUint64s(rpmutils.SIG_SIZE); len(signed) == 1 && uint64(size) < uint64(header.GetRange().Start)+signed[0] {
		return nil, errors.New("it is cut short")
	}
	p := &Package{Size: size, SHA256: fmt.Sprintf("%x", sum.Sum(nil)), relations: map[string][]Dependency{}}
	return p, errors.Join(err, p.parse(header))
}

var (
	plainWord  = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9.+~^_-]*$`)
	errUnequal = errors.New("the lists in its header do not fit each other")
)

// parse takes a tag that is missing, or has another type, as empty.
func (p *Package) parse(header *rpmutils.RpmHeader) error {
	text := func(tag int) string { text, _ := header.GetString(tag); return text }
	texts := func(tag int) []string { texts, _ := header.GetStrings(tag); return texts }
	numbers := func(tag int) []uint32 { numbers, _ := header.GetUint32s(tag); return numbers }

	p.Name, p.Arch, p.Version = text(rpmutils.NAME), text(rpmutils.ARCH), Version{Version: text(rpmutils.VERSION), Release: text(rpmutils.RELEASE)}
	if slices.ContainsFunc([]string{p.Name, p.Arch, p.Version.Version, p.Version.Release}, func(word string) bool { return !plainWord.MatchString(word) }) {
		return errors.New("it lacks a valid name, version, release or architecture")
	}
	if epoch := numbers(rpmutils.EPOCH); len(epoch) == 1 && epoch[0] != 0 {
		p.Version.Epoch = strconv.FormatUint(uint64(epoch[0]), 10)
	}
	if header.HasTag(sourcePackage) {
		p.Arch = "src"
	}
	if label := strings.Split(text(modularityLabel), ":"); len(label) > 1 {
		p.Stream = label[0] + ":" + label[1]
	}
	p.installedSize, _ = header.InstalledSize() // It is only for dnf's report.

	folders, places, names := texts(rpmutils.DIRNAMES), numbers(rpmutils.DIRINDEXES), texts(rpmutils.BASENAMES)
	for i, name := range names {
		if i >= len(places) || int(places[i]) >= len(folders) {
			return errUnequal
		}
		p.files = append(p.files, path.Join(folders[places[i]], name))
	}
	for _, kind := range kinds {
		names, flags, versions := texts(kind.names), numbers(kind.flags), texts(kind.versions)
		if len(flags) != len(names) || len(versions) != len(names) {
			return errUnequal
		}
		for i, name := range names {
			if !strings.HasPrefix(name, "rpmlib(") { // Those are features of rpm itself.
				p.relations[kind.name] = append(p.relations[kind.name], Dependency{name, sense(flags[i]), ParseVersion(versions[i])})
			}
		}
	}
	return nil
}

// String returns a name for exactly this package, which rpm and dnf both take.
func (p *Package) String() string {
	return p.Name + "-" + p.Version.Version + "-" + p.Version.Release + "." + p.Arch
}

// FileName returns a name for the file that any file system and URL can hold.
func (p *Package) FileName() string { return strings.ReplaceAll(p.String(), "^", "_") + ".rpm" }

// AddsRepositories reports whether it tells dnf of more sources, as epel-release does.
func (p *Package) AddsRepositories() bool {
	return slices.ContainsFunc(p.files, func(name string) bool { fits, _ := path.Match("/etc/yum.repos.d/*.repo", name); return fits })
}

// Requirements returns what it needs of other packages, as far as that is no condition in brackets.
func (p *Package) Requirements() []Dependency {
	return slices.DeleteFunc(slices.Clone(p.relations["requires"]), func(d Dependency) bool { return p.meets(d) || strings.HasPrefix(d.Name, "(") })
}

func (p *Package) meets(d Dependency) bool {
	return slices.ContainsFunc(p.relations["provides"], d.overlaps) || strings.HasPrefix(d.Name, "/") && slices.Contains(p.files, d.Name)
}

var boundedSpec = regexp.MustCompile(`^([^\s<=>]+)\s*([<>]=?|==?)\s*(\S+)$`)

// Serves reports whether the package is one that dnf would take for a spec: a name with any of
// version, release and architecture, something that it provides, or a file. Wildcards are allowed.
func (p *Package) Serves(spec string) bool {
	if match := boundedSpec.FindStringSubmatch(spec); match != nil {
		return p.meets(Dependency{match[1], senseOf(match[2]), ParseVersion(match[3])})
	}
	forms := []string{p.Name, p.Name + "." + p.Arch}
	for _, epoch := range []string{"", p.Version.epoch() + ":"} {
		start := p.Name + "-" + epoch + p.Version.Version
		forms = append(forms, start, start+"-"+p.Version.Release, start+"-"+p.Version.Release+"."+p.Arch)
	}
	for _, provided := range p.relations["provides"] {
		forms = append(forms, provided.Name)
	}
	if slices.Contains(forms, spec) || slices.Contains(p.files, spec) {
		return true
	}
	fits := func(form string) bool { fits, _ := path.Match(spec, form); return fits }
	return strings.ContainsAny(spec, "*?[") && (slices.ContainsFunc(forms, fits) || slices.ContainsFunc(p.files, fits))
}
