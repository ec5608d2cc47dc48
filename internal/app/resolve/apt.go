package resolve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// Resolve implements Resolver.
func (a *apt) Resolve(ctx context.Context, wants []packages.Want, keep []Kept) (*Solution, error) {
	for {
		if err := a.keep(ctx, keep); err != nil {
			return nil, err
		}
		s := &aptSolver{apt: a, ctx: ctx, kept: keep}
		err := s.solve(wants)
		stuck, isStuck := errors.AsType[*unmet](err)
		if !isStuck || len(keep) == 0 {
			return &s.Solution, err
		}
		// Those that apt names may be in the way. If it names none, any may.
		named := strings.FieldsFunc(stuck.report, func(r rune) bool { return strings.ContainsRune(" :\n", r) })
		if rest := slices.DeleteFunc(slices.Clone(keep), func(k Kept) bool { return slices.Contains(named, k.Name) }); len(rest) < len(keep) {
			keep = rest
		} else {
			keep = nil
		}
	}
}

const keptSource = "etc/apt/sources.list.d/0-kept.list"

// keep makes apt prefer some versions, and offers it those in the cache, which the repositories may have dropped.
func (a *apt) keep(ctx context.Context, keep []Kept) error {
	// apt tells that an index has changed by its time and size, so each has a folder of its own.
	a.keptLists++
	folder := fmt.Sprint("kept", a.keptLists)
	var index, preferences, source string
	for _, kept := range keep {
		preferences += fmt.Sprintf("Package: %s\nPin: version %s\nPin-Priority: 1001\n\n", kept.Name, kept.Version)
		if p, err := deb.Read(kept.File); err == nil {
			index += p.IndexEntry(p.FileName())
			source = "deb [trusted=yes] file:" + a.path(folder) + " ./\n" // Their digests are in the lock.
		}
	}
	err := errors.Join(a.write("etc/apt/preferences", []byte(preferences)), a.write(folder+"/Packages", []byte(index)), a.write(keptSource, []byte(source)))
	if err != nil || source == "" {
		return err
	}
	out, err := a.run(ctx, "apt-get", "-q", "update", "--no-list-cleanup", "-oDir::Etc::SourceList="+a.path(keptSource), "-oDir::Etc::SourceParts=-")
	if err != nil {
		return fmt.Errorf("apt cannot read the pinned packages: %s", a.reasons(out))
	}
	return nil
}

// aptSolver makes one solution.
type aptSolver struct {
	*apt
	Solution
	ctx  context.Context
	kept []Kept
}

// order is a want in the words of apt-get install.
type order struct {
	packages.Want
	arguments []string
}

// unmet is apt's refusal to install something.
type unmet struct {
	*diag.Diagnostic
	report string
}

func (u *unmet) Unwrap() error { return u.Diagnostic }

// solve asks for as many wants at once as it can: any part of what can be installed together can be installed too.
// A want that the node may skip must not decide among the alternatives of one that it does not.
func (s *aptSolver) solve(wants []packages.Want) error {
	var files []string
	for len(wants) > 0 {
		var batch, rest []packages.Want
		for _, want := range wants {
			isRival := func(other packages.Want) bool {
				return other.Spec != want.Spec && deb.ParseSpec(other.Spec).Name == deb.ParseSpec(want.Spec).Name && want.File == nil
			}
			if want.May == wants[0].May && slices.Equal(want.Options, wants[0].Options) && !slices.ContainsFunc(batch, isRival) {
				batch = append(batch, want)
			} else {
				rest = append(rest, want)
			}
		}
		orders, err := s.orders(batch)
		if err != nil {
			return err
		}
		if err := s.installAll(orders, &files); err != nil {
			return err
		}
		wants = rest
	}
	return nil
}

// installAll adds what some orders need. files has the .deb files of earlier ones, which may be their dependencies.
func (s *aptSolver) installAll(orders []order, files *[]string) error {
	isDone := len(orders) > 1 && s.install(orders...) == nil
	for _, one := range orders {
		if !isDone {
			err := s.install(one)
			if err != nil && len(*files) > 0 && s.install(one, order{arguments: *files}) == nil {
				err = nil
			}
			if refusal, ok := errors.AsType[*unmet](err); ok && notOffered.MatchString(refusal.report) {
				s.Lacks = append(s.Lacks, one.Spec)
			} else if err != nil {
				return err
			}
		}
		if one.File != nil {
			*files = append(*files, one.arguments...)
		}
	}
	return nil
}

var notOffered = regexp.MustCompile(`(?m)^E: (Unable to locate package|Package .* has no installation candidate)`)

// orders chooses among names and versions as the node does. It notes the wants for which there is no choice.
func (s *aptSolver) orders(wants []packages.Want) (orders []order, err error) {
	for _, want := range wants {
		var arguments []string
		if want.File != nil {
			arguments, err = s.offerFile(want.File)
		} else {
			arguments, err = s.choose(deb.ParseSpec(want.Spec), want.Options)
		}
		if err != nil {
			return nil, err
		} else if len(arguments) == 0 {
			s.Lacks = append(s.Lacks, artifacts.WithoutCredentials(want.Spec))
		} else {
			orders = append(orders, order{want, arguments})
		}
	}
	return orders, nil
}

func (s *aptSolver) offerFile(file *packages.File) ([]string, error) {
	content, err := s.Read(file)
	if err != nil {
		return nil, err
	}
	digest, _ := artifacts.DigestOf(bytes.NewReader(content)) // Memory can be read.
	name := "files/" + artifacts.Hex(digest) + ".deb"
	if _, err := os.Stat(s.path(name)); err == nil {
		return []string{s.path(name)}, nil
	}
	return []string{s.path(name)}, s.write(name, content)
}

// offeredVersion matches the candidate in what apt-cache policy prints, and then each version.
var offeredVersion = regexp.MustCompile(`(?m)^(?:  Candidate: ([^(\s]\S*)|     (\S+) -?\d+)$`)

func (s *aptSolver) choose(spec deb.Spec, options []string) (arguments []string, err error) {
	names := []string{spec.Name}
	if !spec.FitsArch(s.Host.Arch) {
		return nil, nil
	} else if !spec.IsPlain() {
		all, err := s.query("pkgnames")
		if err != nil {
			return nil, err
		}
		names = lists.Distinct(slices.DeleteFunc(strings.Fields(all), func(name string) bool { return !spec.FitsName(name) }))
	} else if strings.HasSuffix(spec.Name, "-") { // apt-get would take it as an order to remove.
		return nil, nil
	}
	if spec.Version == "" {
		return names, nil
	}
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == packages.NoRecommends })
	for _, name := range names {
		policy, err := s.query(slices.Concat(options, []string{"policy", name})...)
		if err != nil {
			return nil, err
		}
		versions := lists.Map(offeredVersion.FindAllStringSubmatch(policy, -1), func(match []string) string { return match[1] + match[2] })
		at := slices.IndexFunc(versions, spec.FitsVersion)
		if at < 0 {
			return nil, nil
		}
		arguments = append(arguments, name+"="+versions[at])
	}
	return arguments, nil
}

func (s *aptSolver) query(args ...string) (string, error) {
	out, err := s.run(s.ctx, "apt-cache", args...)
	if err != nil {
		return "", fmt.Errorf("apt-cache failed: %s", s.reasons(out))
	}
	return out, nil
}

// download matches a line of apt-get --print-uris: the URL, NAME_VERSION_ARCH.deb, the size and the digest.
var download = regexp.MustCompile(`(?m)^'(.*)' ([^_\s]+)_([^_\s]+)_([^_\s.]+)\.\S+ \d+ ?(\S*)$`)

func (s *aptSolver) install(orders ...order) error {
	args := append([]string{"install", "-qy", "--print-uris"}, orders[0].Options...)
	for _, one := range orders {
		args = append(args, one.arguments...)
	}
	out, err := s.run(s.ctx, "apt-get", args...)
	if err != nil {
		return &unmet{diag.Errorf(orders[0].Pos, "apt cannot install %s: %s", orders[0].Spec, s.reasons(out)).
			WithHint("check that the hosts' repositories have all that it needs"), strings.Join(complaint.FindAllString(out, -1), "\n")}
	}
	for _, match := range download.FindAllStringSubmatch(out, -1) {
		if strings.HasPrefix(match[1], "file:"+s.path("files")) {
			continue
		}
		found, err := s.identify(match[1], lockfile.Package{Name: match[2], Version: match[3], Arch: match[4], Digest: strings.ToLower(match[5])})
		if err != nil {
			return err
		} else if !slices.ContainsFunc(s.Packages, func(other Found) bool { return other.Digest == found.Digest }) {
			s.Packages = append(s.Packages, found)
		}
	}
	return nil
}

// identify completes a package by the URL that apt would take it from.
func (s *aptSolver) identify(address string, p lockfile.Package) (found Found, err error) {
	if p.Version, err = url.PathUnescape(p.Version); err != nil || !lockfile.IsDigest(p.Digest) {
		return found, fmt.Errorf("the repository gives no SHA-256 digest for %s", p.Name)
	} else if at := slices.IndexFunc(s.kept, func(kept Kept) bool { return kept.Digest == p.Digest }); at >= 0 {
		return Found{Package: s.kept[at].Package}, nil
	}
	for i, route := range s.routes {
		if rest, ok := strings.CutPrefix(address, route+"/"); ok {
			p.Origin, p.Path = s.Sources[i].Origin(), strings.ReplaceAll(strings.TrimPrefix(rest, "./"), " ", "%20")
			return Found{p, s.Sources[i].String()}, nil
		}
	}
	return found, fmt.Errorf("apt would take %s from none of the repositories", p.Name)
}
