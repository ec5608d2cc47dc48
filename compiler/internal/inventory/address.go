package inventory

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
)

const (
	rangeForm = `\[(?:[a-zA-Z]:[a-zA-Z]|[0-9]+:[0-9]+)(?::[0-9]+)?\]`
	labelEdge = `(?:[\pL\pN]|` + rangeForm + `)`
	label     = `(?:(?:_|` + labelEdge + `)(?:[_-]|` + labelEdge + `)*)?` + labelEdge
)

var (
	hostname      = regexp.MustCompile(`^` + label + `(?:\.` + label + `)*$`)
	hexRange      = regexp.MustCompile(`\[[[:xdigit:]]+:[[:xdigit:]]+(?::[0-9]+)?\]`)
	bracketedPort = regexp.MustCompile(`^\[(.+)\]:([0-9]+)$`)
	plainPort     = regexp.MustCompile(`^((?:[^:\[\]]|\[[^\]]*\])*):([0-9]+)$`)
)

// parseAddress splits a host name or IP address, which may hold ranges, from
// its port. It reports whether text is one at all.
func parseAddress(text string) (host, port string, ok bool) {
	host = text
	for _, form := range []*regexp.Regexp{bracketedPort, plainPort} {
		if match := form.FindStringSubmatch(host); match != nil {
			host, port = match[1], match[2]
		}
	}
	_, err := netip.ParseAddr(hexRange.ReplaceAllString(host, "0"))
	return host, port, err == nil || hostname.MatchString(host)
}

const rangeHint = "write a range as [1:9], [01:20], [a:f] or, with a step, [0:10:2]"

// expand returns the names that an entry with ranges stands for.
func expand(entry string, pos diag.Pos) ([]string, *diag.Diagnostic) {
	names := []string{""}
	for rest := entry; rest != ""; {
		before, after, hasRange := strings.Cut(rest, "[")
		items := []string{""}
		rest = after
		if hasRange {
			bounds, after, closed := strings.Cut(rest, "]")
			var ok bool
			items, ok = rangeItems(bounds)
			if !ok || !closed {
				return nil, diag.Errorf(pos, "%q has a range that is not valid", entry).WithHint(rangeHint)
			}
			rest = after
		}
		if len(names)*len(items) > MaxHosts {
			return nil, diag.Errorf(pos, "%q stands for more than the limit of %d hosts", entry, MaxHosts).WithHint("narrow the range")
		}
		longer := make([]string, 0, len(names)*len(items))
		for _, name := range names {
			for _, item := range items {
				next := name + before + item
				if len(next) > maxNameLength {
					return []string{next}, nil // which is refused as a name
				}
				longer = append(longer, next)
			}
		}
		names = longer
	}
	return names, nil
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// rangeItems lists FIRST:LAST or FIRST:LAST:STEP, stopping just past MaxHosts.
func rangeItems(bounds string) (items []string, ok bool) {
	fields := strings.Split(bounds, ":")
	if len(fields) == 2 {
		fields = append(fields, "1")
	}
	if len(fields) != 3 {
		return nil, false
	}
	first, last := cmp.Or(fields[0], "0"), fields[1]
	step, err := strconv.ParseUint(fields[2], 10, 32)
	if err != nil || step == 0 {
		return nil, false
	}
	if from, to := strings.Index(letters, first), strings.Index(letters, last); from >= 0 && to >= 0 && len(first) == 1 && len(last) == 1 {
		for i := uint64(from); i <= uint64(to); i += step {
			items = append(items, letters[i:i+1])
		}
		return items, from <= to
	}
	width := 0
	if len(first) > 1 && first[0] == '0' {
		width = len(first)
	}
	from, fromErr := strconv.ParseUint(first, 10, 63)
	to, toErr := strconv.ParseUint(last, 10, 63)
	if fromErr != nil || toErr != nil || width > maxNameLength || width > 0 && width != len(last) {
		return nil, false
	}
	for i := from; i <= to && len(items) <= MaxHosts; i += step {
		items = append(items, fmt.Sprintf("%0*d", width, i))
	}
	return items, true
}
