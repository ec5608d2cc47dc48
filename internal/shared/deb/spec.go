package deb

import (
	"path"
	"slices"
	"strings"
)

// Spec is what a task asks apt for: NAME[:ARCH][=VERSION] with wildcards, or NAME>=VERSION.
type Spec struct {
	Name, Arch string
	// Version is a pattern, or with AtLeast the oldest that will do.
	Version string
	AtLeast bool
}

// ParseSpec reads one.
func ParseSpec(text string) (s Spec) {
	s.Name, s.Version, _ = strings.Cut(text, "=")
	if s.Name, s.AtLeast = strings.CutSuffix(s.Name, ">"); !strings.Contains(s.Name, "/") {
		s.Name, s.Arch, _ = strings.Cut(s.Name, ":")
	}
	return s
}

// IsPlain reports whether the name has no wildcard, and nothing that apt or a shell would take for more than a name.
func (s Spec) IsPlain() bool {
	return s.Name != "" && s.Name[0] != '-' && strings.Trim(s.Name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+._-") == ""
}

// FitsName reports whether a package's name is one that is asked for.
func (s Spec) FitsName(name string) bool { return matches(s.Name, name) }

// FitsArch reports whether a package of an architecture will do.
func (s Spec) FitsArch(arch string) bool {
	return arch == "all" || slices.Contains([]string{"", "any", "all", "native", arch}, s.Arch)
}

// FitsVersion reports whether a version will do.
func (s Spec) FitsVersion(version string) bool {
	if s.AtLeast {
		return Compare(version, s.Version) >= 0
	}
	return s.Version == "" || matches(s.Version, version)
}

// Serves reports whether a package is one that is asked for, or stands for it.
func (p *Package) Serves(s Spec) bool {
	return s.FitsArch(p.Arch) && (s.FitsName(p.Name) && s.FitsVersion(p.Version) || s.Version == "" && p.provides(s.Name, nil))
}

func matches(pattern, text string) bool {
	matched, err := path.Match(pattern, text)
	return err == nil && matched
}
