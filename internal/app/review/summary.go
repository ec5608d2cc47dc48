package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// The text and the Markdown say the same. This file says it, and they only dress it.

// phrase is a line of a summary. Each %s in its format stands for a piece of users' text.
type phrase struct {
	format string
	texts  []string
}

func say(format string, texts ...string) phrase { return phrase{format, texts} }

// spell returns the line, with users' text as quote has it.
func (p phrase) spell(quote func(string) string) string {
	quoted := lists.Map(p.texts, func(text string) any { return quote(text) })
	return fmt.Sprintf(p.format, quoted...)
}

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
	if r.HostsUnknown {
		return "Which hosts change cannot be told, as an inventory is not prepared"
	} else if affected == 0 && len(r.Requirements) > 0 {
		return "The requirements change, so hosts may too"
	} else if affected == 0 {
		return "No host changes"
	} else if total == 1 {
		return "The host changes"
	}
	return fmt.Sprintf("%d of %d hosts change", affected, total)
}

func (t *topic) add(format string, texts ...string) {
	t.phrases = append(t.phrases, say(format, texts...))
}

// predicted returns "restarts" or "may restart".
func predicted(verb string, may bool) string {
	if may {
		return "may " + verb
	}
	return verb + "s"
}

const causesShown = 4

func (r *Report) summary() []topic {
	on := r.groups.name
	addHosts := func(t *topic, label string, hosts []string) {
		if len(hosts) > 0 {
			t.add(label+": %s", on(hosts))
		}
	}
	hosts := topic{heading: "Hosts"}
	if len(r.Hosts.Changed)+len(r.Hosts.Added)+len(r.Hosts.Removed) > 0 {
		addHosts(&hosts, "changed", r.Hosts.Changed)
		addHosts(&hosts, "added", r.Hosts.Added)
		addHosts(&hosts, "removed, and left as they are", r.Hosts.Removed)
		addHosts(&hosts, "untouched", r.Hosts.Untouched)
	}
	required := topic{"Requirements", lists.Map(r.Requirements, Requirement.phrase)}
	reboots, units := topic{heading: "Reboots"}, topic{heading: "Units"}
	for _, unit := range r.Units {
		if unit.Action == wiring.Reboot {
			reboots.add("%s "+map[bool]string{false: "will", true: "may"}[unit.May]+" reboot, because of %s", on(unit.Hosts), wording.List(unit.Because, causesShown))
			continue
		}
		units.add("%s "+predicted(string(unit.Action), unit.May)+" on %s, because of %s", unit.Unit, on(unit.Hosts), wording.List(unit.Because, causesShown))
	}
	commands := topic{heading: "Other handlers"}
	for _, command := range r.Commands {
		commands.add("%s "+predicted("run", command.May)+" on %s, because of %s", command.Handler, on(command.Hosts), wording.List(command.Because, causesShown))
	}
	caveats := func(heading string, all []*Caveat) topic {
		return topic{heading, lists.Map(all, func(c *Caveat) phrase { return say("%s on %s: %s", c.What, on(c.Hosts), c.Why) })}
	}
	refused := caveats("Warning: running hosts will refuse this", r.Refused)
	rotations := topic{"Rotations", lists.Map(r.Rotations, func(step *Rotation) phrase { return step.phrase(on(step.Hosts)) })}
	unknown := caveats("Effects that cannot be predicted", r.Unpredictable)
	downloads := topic{"Downloads", lists.Map(r.Downloads, func(d *Download) phrase { return d.phrase(on(d.Hosts)) })}
	boot := topic{heading: "Boot configs (Terraform may replace these machines)"}
	addHosts(&boot, "changed", r.BootConfigs.Changed)
	addHosts(&boot, "other bytes with the same effect, such as tasks' names", r.BootConfigs.Relabelled)
	missed := caveats("Not picked up by a running host", r.NotPickedUp)
	left := topic{heading: "No longer managed, and left in place"}
	for _, leftover := range r.Unmanaged {
		left.add("%s on %s", leftover.Path, on(leftover.Hosts))
	}
	return slices.DeleteFunc([]topic{refused, rotations, hosts, required, reboots, units, commands, unknown, downloads, boot, missed, left}, func(t topic) bool { return len(t.phrases) == 0 })
}

func (r Requirement) phrase() phrase {
	switch {
	case r.Old == "":
		return say(r.Kind+" %s: new: %s", r.Name, r.New)
	case r.New == "":
		return say(r.Kind+" %s: no longer: %s", r.Name, r.Old)
	}
	return say(r.Kind+" %s: %s in place of %s", r.Name, r.New, r.Old)
}

func (d *Download) phrase(hosts string) phrase {
	switch {
	case d.Old == nil:
		return say("on %s: new: %s", hosts, d.New.URL)
	case d.New == nil:
		return say("on %s: no longer: %s", hosts, d.Old.URL)
	case d.Old.URL == d.New.URL:
		return say("on %s: another checksum for %s", hosts, d.New.URL)
	}
	return say("on %s: %s in place of %s", hosts, d.New.URL, d.Old.URL)
}

func (r *Report) chapters() []*chapter {
	var chapters []*chapter
	byHosts := map[string]*chapter{}
	for _, change := range r.Changes {
		key := strings.Join(change.Hosts, "\x00")
		if byHosts[key] == nil {
			byHosts[key] = &chapter{hosts: r.groups.name(change.Hosts)}
			if change.Peer != "" {
				byHosts[key].hosts += ", as against " + change.Peer
			}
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
