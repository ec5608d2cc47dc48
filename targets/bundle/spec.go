package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/targets/bundle/internal/deb"
)

// This file reads what a task asks apt for: NAME[:ARCH][=VERSION], with wildcards.

func isPlainName(spec string) bool {
	return spec != "" && spec[0] != '-' && strings.Trim(spec, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+._-") == ""
}

// splitSpec reads NAME[:ARCH][=VERSION]. A least version is for apt to judge.
func splitSpec(spec string) (name, version string) {
	name, version, _ = strings.Cut(spec, "=")
	if before, isLeast := strings.CutSuffix(name, ">"); isLeast {
		name, version = before, ""
	}
	if !strings.Contains(name, "/") {
		name, _, _ = strings.Cut(name, ":")
	}
	return name, version
}

func serves(p *deb.Package, spec string) bool {
	name, version := splitSpec(spec)
	if version == "" {
		return matches(name, p.Name) || slices.Contains(p.Provides, name)
	}
	return matches(name, p.Name) && matches(version, p.Version)
}

func matches(pattern, text string) bool {
	matched, err := path.Match(pattern, text)
	return err == nil && matched
}
