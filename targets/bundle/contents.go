package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// The sections of CONTENTS.txt.
const (
	hostsSection    = "Hosts"
	filesSection    = "Files"
	imagesSection   = "Images"
	packagesSection = "Packages"
)

const contentsHeader = `An offline bundle, made by rolec. On a host, as root:

    sh install.sh [HOST] [--check] [--diff]
`

// contents is CONTENTS.txt: for each section, its entries by their origins.
type contents map[string]map[string]*listing

// listing is one entry. Each of its lines is there once.
type listing struct{ about, places, hosts []string }

func (c contents) entry(section, origin string) *listing {
	if c[section] == nil {
		c[section] = map[string]*listing{}
	}
	if c[section][origin] == nil {
		c[section][origin] = &listing{}
	}
	return c[section][origin]
}

func (c contents) add(section, origin, path string, size int64, pos diag.Pos, host ir.Host) {
	entry := c.entry(section, origin)
	entry.about = lists.AppendNew(entry.about, fmt.Sprintf("%s, %d bytes", path, size))
	entry.hosts = append(entry.hosts, host.Name)
	if pos.IsValid() {
		entry.places = lists.AppendNew(entry.places, fmt.Sprintf("from %s:%d", pos.File(), pos.Line))
	}
}

func (c contents) addHost(program *ir.Program, secretsApart bool) {
	about := program.Host.Platform + " on " + program.Host.Arch
	if secretsApart {
		about += "; its secrets come separately"
	} else if len(program.TaskSecrets()) > 0 {
		about += "; its script HOLDS SECRETS"
	}
	c.entry(hostsSection, program.Host.Name).about = []string{about}
}

func (c contents) text() []byte {
	text := []byte(contentsHeader)
	for _, section := range []string{hostsSection, filesSection, imagesSection, packagesSection} {
		if len(c[section]) > 0 {
			text = fmt.Appendf(text, "\n%s\n", section)
		}
		for _, origin := range slices.Sorted(maps.Keys(c[section])) {
			entry := c[section][origin]
			lines := slices.Concat(lists.Distinct(entry.about), lists.Distinct(entry.places))
			if len(entry.hosts) > 0 {
				lines = append(lines, "for "+strings.Join(lists.Distinct(entry.hosts), ", "))
			}
			text = fmt.Appendf(text, "  %s\n", wording.Printable(origin))
			for _, line := range lines {
				text = fmt.Appendf(text, "      %s\n", wording.Printable(line))
			}
		}
	}
	return text
}
