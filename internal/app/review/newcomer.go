package review

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// compareNewcomer shows how an added host differs from an older one of its
// kind, in more than its name. With no such peer, it shows every step.
func compareNewcomer(peer, program *ir.Program) findings {
	if peer == nil {
		found := compareHost(&ir.Program{Host: program.Host}, program)
		return findings{changes: found.changes, downloads: found.downloads}
	}
	found := compareHost(peer, program)
	kept := findings{downloads: found.downloads}
	// shown maps an address of the peer's to the one that has been seen in its place.
	shown := map[string]string{}
	for _, change := range found.changes {
		before, after := changedLines(change, '-', peer.Host.Name), changedLines(change, '+', program.Host.Name)
		expected := ipv4.ReplaceAllStringFunc(before, func(address string) string { return cmp.Or(shown[address], address) })
		if change.Kind == Changed && expected == after && !strings.Contains(after, notShown) {
			continue
		}
		if old, new := ipv4.FindAllString(before, -1), ipv4.FindAllString(after, -1); len(old) == len(new) {
			for i := range old {
				if old[i] != new[i] && shown[old[i]] == "" {
					shown[old[i]] = new[i]
				}
			}
		}
		change.Peer = peer.Host.Name
		kept.changes = append(kept.changes, change)
	}
	return kept
}

var (
	ipv4        = regexp.MustCompile(`\b\d+\.\d+\.\d+\.\d+\b`)
	fingerprint = regexp.MustCompile(`(<secret secrets/[^ >]+)[^>]*>`)
)

// changedLines returns one side of a change, without the host's name or the fingerprints of its own keys.
func changedLines(change *Change, mark byte, host string) string {
	var text strings.Builder
	for _, hunk := range change.Hunks {
		for _, line := range hunk.Lines {
			if line[0] == mark {
				text.WriteString(line[1:] + "\n")
			}
		}
	}
	return withoutName(fingerprint.ReplaceAllString(text.String(), "$1>"), host)
}
