package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/wiring"
)

// The text and the Markdown say the same. This file says it, and they only dress it.

// phrase is a line of a summary: our words, with users' text at the odd places.
type phrase []string

// topic is a part of the summary.
type topic struct {
	heading string
	phrases []phrase
}

// chapter is the changes that the same hosts have.
type chapter struct {
	hosts   string
	changes []*Change
}

func (r *Report) headline() string {
	affected := len(r.Hosts.Changed) + len(r.Hosts.Added) + len(r.Hosts.Removed)
	total := affected + len(r.Hosts.Untouched)
	if affected == 0 {
		return "No host changes"
	} else if total == 1 {
		return "The host changes"
	}
	return fmt.Sprintf("%d of %d hosts change", affected, total)
}

var (
	certainly = map[wiring.Verb]string{wiring.Start: "starts", wiring.Stop: "stops", wiring.Restart: "restarts", wiring.Reload: "reloads"}
	replaced  = "Terraform may replace these machines"
)

func (r *Report) summary() []topic {
	hosts := topic{heading: "Hosts"}
	for _, list := range []struct {
		label string
		hosts []string
	}{{"changed", r.Hosts.Changed}, {"added", r.Hosts.Added}, {"removed, and left as they are", r.Hosts.Removed}, {"untouched", r.Hosts.Untouched}} {
		if len(list.hosts) > 0 && !r.Empty() {
			hosts.phrases = append(hosts.phrases, phrase{list.label + ": ", r.groups.name(list.hosts)})
		}
	}
	units := topic{heading: "Units"}
	for _, unit := range r.Units {
		verb := certainly[unit.Action]
		if unit.May {
			verb = "may " + string(unit.Action)
		}
		units.phrases = append(units.phrases, phrase{"", unit.Unit, " " + verb + " on ", r.groups.name(unit.Hosts), ", because of ", firstFew(unit.Because)})
	}
	downloads := topic{heading: "Downloads"}
	for _, download := range r.Downloads {
		downloads.phrases = append(downloads.phrases, append(phrase{"on ", r.groups.name(download.Hosts)}, download.phrase()...))
	}
	boot := topic{heading: "Boot configs (" + replaced + ")"}
	if len(r.BootConfigs.Changed) > 0 {
		boot.phrases = append(boot.phrases, phrase{"changed: ", r.groups.name(r.BootConfigs.Changed)})
	}
	if len(r.BootConfigs.Relabelled) > 0 {
		boot.phrases = append(boot.phrases, phrase{"other bytes with the same effect, such as tasks' names and lines: ", r.groups.name(r.BootConfigs.Relabelled)})
	}
	missed := topic{heading: "Not picked up by a running host"}
	for _, caveat := range r.NotPickedUp {
		missed.phrases = append(missed.phrases, phrase{"", caveat.What, " on ", r.groups.name(caveat.Hosts), ": ", caveat.Why})
	}
	left := topic{heading: "No longer managed, and left in place"}
	for _, leftover := range r.Unmanaged {
		left.phrases = append(left.phrases, phrase{"", leftover.Path, " on ", r.groups.name(leftover.Hosts)})
	}
	return slices.DeleteFunc([]topic{hosts, units, downloads, boot, missed, left}, func(t topic) bool { return len(t.phrases) == 0 })
}

func (d *Download) phrase() phrase {
	switch {
	case d.Old == nil:
		return phrase{": new: ", d.New.URL}
	case d.New == nil:
		return phrase{": no longer: ", d.Old.URL}
	case d.Old.URL == d.New.URL:
		return phrase{": another checksum for ", d.New.URL}
	}
	return phrase{": ", d.New.URL, " in place of ", d.Old.URL}
}

const causesShown = 4

func firstFew(causes []string) string {
	if len(causes) > causesShown {
		return fmt.Sprintf("%s and %d more", strings.Join(causes[:causesShown], ", "), len(causes)-causesShown)
	}
	return strings.Join(causes, ", ")
}

func (r *Report) chapters() []*chapter {
	var chapters []*chapter
	byHosts := map[string]*chapter{}
	for _, change := range r.Changes {
		key := strings.Join(change.Hosts, "\x00")
		if byHosts[key] == nil {
			byHosts[key] = &chapter{hosts: r.groups.name(change.Hosts)}
			chapters = append(chapters, byHosts[key])
		}
		byHosts[key].changes = append(byHosts[key].changes, change)
	}
	return chapters
}

// heading returns the line that opens a change.
func (c *Change) heading() string {
	text := string(c.Kind) + ": " + c.Title
	if c.May {
		text += " (may run)"
	}
	if c.File != "" {
		text += fmt.Sprintf("  [%s:%d]", c.File, c.Line)
	}
	return text
}

// body returns a change's lines, each with its mark. A hunk's header has the mark "@".
func (c *Change) body() []string {
	var lines []string
	if c.Varies {
		lines = append(lines, `\ as on `+c.Hosts[0]+"; the rest of these lines differs by host")
	}
	for _, hunk := range c.Hunks {
		if hunk.Of != "" {
			lines = append(lines, hunk.header())
		}
		lines = append(lines, hunk.Lines...)
	}
	return lines
}
