package saved

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/internal/base/platform"
)

var (
	plainText = regexp.MustCompile(`^[\pL\pN_.:@+-]*$`)
	number    = regexp.MustCompile(`^(0|[1-9]\d{0,9})$`)
)

// isPlain is true of names and addresses. It leaves out braces, as Ansible would take those for a template.
// With the length in it, the pattern would take 10 MB in each process.
func isPlain(text string) bool {
	return utf8.RuneCountInString(text) <= 255 && plainText.MatchString(text)
}

// FromAnswer reads the lines that a node has given for facts.Inquiry.
func FromAnswer(lines []string) (*Host, error) {
	answer := facts.Values{}
	for _, line := range lines {
		if cells := strings.SplitN(line, "\t", 3); len(cells) == 3 {
			answer[facts.Path{Fact: cells[0], Field: cells[1]}] = cells[2]
		}
	}
	said := func(fact, field string) string { return answer[facts.Path{Fact: fact, Field: field}] }
	host := &Host{Facts: facts.Lasting(answer), Platform: platform.Detect(said("release", "id"), said("release", "version"), said("release", "variant"))}
	for arch, machine := range platform.Machines {
		if machine == said("uname", "machine") {
			host.Arch = arch
		}
	}
	if !host.Facts.Has("hostname") {
		return nil, errors.New("its answer has no facts")
	} else if host.Arch == "" {
		return nil, fmt.Errorf("rolec does not compile for its architecture, %.40q", said("uname", "machine"))
	}
	for _, path := range facts.SortedPaths(host.Facts) {
		if text := host.Facts[path]; !isPlain(path.Fact) || !isPlain(text) || path.IsNumber() && !number.MatchString(text) {
			return nil, fmt.Errorf("%.60q is no value for %.60q", text, path.String())
		}
	}
	return host, nil
}

// Changes words how a host differs from what was saved of it.
func (h *Host) Changes(old *Host) (changes []string) {
	compare := func(name, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s: %q -> %q", name, before, after))
		}
	}
	compare("platform", old.Platform, h.Platform)
	compare("arch", old.Arch, h.Arch)
	both := maps.Clone(old.Facts)
	maps.Copy(both, h.Facts)
	for _, path := range facts.SortedPaths(both) {
		compare(path.String(), old.Facts[path], h.Facts[path])
	}
	return changes
}

// Equal reports whether two hosts are saved alike.
func (h *Host) Equal(other *Host) bool {
	return h.Platform == other.Platform && h.Arch == other.Arch && maps.Equal(h.Facts, other.Facts)
}
