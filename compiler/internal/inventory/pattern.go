package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/regex"
)

var (
	colonTerm = regexp.MustCompile(`(?:[^\s:\[\]]|\[[^\]]*\])+`)
	subscript = regexp.MustCompile(`^([^~].*)\[(?:(-?[0-9]+)|([0-9]+)[:-]([0-9]*))\]$`)
	globPart  = regexp.MustCompile(`(?s)\[(?:!.|[^!])[^\]]*\]|.`)
)

// Match returns the hosts that a pattern selects, in Ansible's order, and those
// of its terms that name nothing. Several patterns count as one, as in a play's
// list of hosts. Wherever they stand, & terms apply after the plain ones, and ! terms last.
func (inv *Inventory) Match(patterns ...string) (hosts []*Host, unmatched []string, err error) {
	var plain, narrowing []string
	for _, pattern := range patterns {
		for _, term := range splitPattern(pattern) {
			if term[0] == '&' || term[0] == '!' {
				narrowing = append(narrowing, term)
			} else {
				plain = append(plain, term)
			}
		}
	}
	if plain == nil && narrowing == nil {
		return nil, nil, errors.New("the pattern of hosts is empty")
	} else if plain == nil {
		plain = []string{"all"}
	}
	var selected lists.Set[*Host]
	for i, term := range slices.Concat(plain, narrowing) {
		if host := inv.hostNamed[term]; host != nil && i < len(plain) {
			selected.Add(host) // even if a group has the same name
			continue
		}
		name := term
		if i >= len(plain) {
			name = term[1:]
		}
		found, named, err := inv.matchTerm(name)
		if err != nil {
			return nil, nil, err
		}
		if !named {
			unmatched = append(unmatched, name)
		}
		if i < len(plain) {
			selected.Add(found...)
			continue
		}
		var other lists.Set[*Host]
		other.Add(found...)
		selected.Items = slices.DeleteFunc(selected.Items, func(host *Host) bool { return other.Has(host) == (term[0] == '!') })
	}
	return selected.Items, unmatched, nil
}

// splitPattern splits at commas or, if there are none, at colons and blanks.
func splitPattern(pattern string) []string {
	if strings.Contains(pattern, ",") {
		terms := lists.Map(strings.Split(pattern, ","), strings.TrimSpace)
		return slices.DeleteFunc(terms, func(term string) bool { return term == "" })
	}
	if _, _, isAddress := parseAddress(pattern); isAddress {
		return []string{pattern}
	}
	return colonTerm.FindAllString(pattern, -1)
}

// matchTerm returns a term's hosts, and whether it names any host or group.
func (inv *Inventory) matchTerm(term string) (hosts []*Host, named bool, err error) {
	match := subscript.FindStringSubmatch(term)
	if match == nil {
		return inv.matchName(term)
	}
	hosts, named, err = inv.matchName(match[1])
	if len(hosts) == 0 {
		return nil, named, err
	}
	// A number too large to parse comes back as the largest, which serves as well.
	first, _ := strconv.Atoi(cmp.Or(match[2], match[3]))
	last, _ := strconv.Atoi(cmp.Or(match[4], strconv.Itoa(len(hosts))))
	if match[2] == "" && last != 0 { // Ansible reads [N:0] as [N]
		end := min(last, len(hosts)-1) + 1
		return hosts[min(first, end):end], true, nil
	}
	if first < 0 {
		first += len(hosts)
	}
	if first < 0 || first >= len(hosts) {
		return nil, true, fmt.Errorf("%s is out of range: the hosts of %s are numbered 0 to %d", term, match[1], len(hosts)-1)
	}
	return hosts[first : first+1], true, nil
}

func (inv *Inventory) matchName(name string) (hosts []*Host, named bool, err error) {
	var found lists.Set[*Host]
	if !strings.HasPrefix(name, "~") && !strings.ContainsAny(name, "*?[") {
		group := inv.groupNamed[name]
		if group != nil {
			found.Add(group.Hosts()...)
		}
		if host := inv.Host(name); host != nil && (group == nil || strings.Contains(name, ".")) {
			found.Add(host)
		}
		return found.Items, group != nil || found.Items != nil, nil
	}
	matches, err := matcher(name)
	if err != nil {
		return nil, false, fmt.Errorf("%s is not a valid pattern of hosts: %w", name, err)
	}
	try := func(candidate string, hosts func() []*Host) {
		if err != nil {
			return
		}
		var ok bool
		ok, err = matches(candidate)
		if ok {
			named = true
			found.Add(hosts()...)
		}
	}
	for _, group := range inv.groups {
		try(group.Name, group.Hosts)
	}
	for _, host := range inv.hosts {
		try(host.Name, func() []*Host { return []*Host{host} })
	}
	return found.Items, named, err
}

// matcher compiles a ~regex, which matches at the start of a name, or a glob.
func matcher(pattern string) (func(name string) (bool, error), error) {
	if expression, ok := strings.CutPrefix(pattern, "~"); ok {
		compiled, err := regex.Compile(expression, 0)
		return func(name string) (bool, error) {
			match, err := compiled.Match(name)
			return match != nil, err
		}, err
	}
	glob, err := regexp.Compile("^" + globPart.ReplaceAllStringFunc(pattern, translateGlob) + "$")
	return func(name string) (bool, error) { return glob.MatchString(name), nil }, err
}

func translateGlob(part string) string {
	switch {
	case part == "*":
		return ".*"
	case part == "?":
		return "."
	case strings.HasPrefix(part, "[!"):
		return "[^" + regexp.QuoteMeta(part[2:len(part)-1]) + "]"
	case len(part) > 1 && part[0] == '[':
		return "[" + regexp.QuoteMeta(part[1:len(part)-1]) + "]"
	}
	return regexp.QuoteMeta(part)
}
