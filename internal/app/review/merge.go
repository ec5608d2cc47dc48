package review

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// BootConfig returns the bytes that a host boots from.
type BootConfig func(*ir.Program) string

// Compare reports what going from the old side to the new does, given the hosts in the new side's order.
func Compare(hosts []*Host, bootConfig BootConfig) (*Report, error) {
	hosts = placeErrands(hosts)
	r := &Report{
		Format: "rolec-diff", Version: 1, groups: groupsOf(hosts),
		Hosts:       Hosts{[]string{}, []string{}, []string{}, []string{}},
		BootConfigs: BootConfigs{[]string{}, []string{}},
		Units:       []*UnitChange{}, Downloads: []*Download{}, NotPickedUp: []*Caveat{}, Unmanaged: []*Leftover{}, Changes: []*Change{},
		Commands: []*Command{}, Unpredictable: []*Caveat{}, Refused: []*Caveat{}, Rotations: []*Rotation{},
	}
	m := merger{Report: r, bootConfig: bootConfig, seen: map[string]int{}, bootDiffers: map[string]bool{}, peers: peersAmong(hosts)}
	for batch := range lists.Batches(hosts) {
		for i, outcome := range lists.MapInParallel(batch, (*Host).outcome) {
			if err := m.add(batch[i], outcome); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// outcome is a host's findings, or its programs if it must be compared while no other is.
type outcome struct {
	findings
	programs [2]*ir.Program
	err      error
}

func (h *Host) outcome() outcome {
	if h.found != nil {
		return outcome{findings: *h.found}
	} else if h.on[newSide] == nil {
		return outcome{}
	}
	programs, err := h.programs()
	if err != nil || programs[oldSide] == nil || h.doesErrands() {
		return outcome{programs: programs, err: err}
	}
	return outcome{findings: compareHost(programs[oldSide], programs[newSide])}
}

// peersAmong returns, for each kind of host, the programs of the last that both sides have.
func peersAmong(hosts []*Host) map[string]func() ([2]*ir.Program, error) {
	peers := map[string]func() ([2]*ir.Program, error){}
	for h, m := range membersOn(newSide, hosts) {
		if h.on[oldSide] != nil {
			peers[kindOf(m.Host)] = sync.OnceValues(h.programs)
		}
	}
	return peers
}

func kindOf(host ir.Host) string {
	return fmt.Sprintf("%s %s %q", host.Platform, host.Arch, host.Groups)
}

// merger folds one host after another into the report.
type merger struct {
	*Report
	bootConfig BootConfig
	// seen maps a finding's key to its place in its list.
	seen map[string]int
	// bootDiffers keeps the answer for each kind of difference, since making a boot config is slow.
	bootDiffers map[string]bool
	peers       map[string]func() ([2]*ir.Program, error)
}

func (m *merger) add(h *Host, o outcome) (err error) {
	switch {
	case o.err != nil:
		return o.err
	case h.on[newSide] == nil:
		m.Hosts.Removed = append(m.Hosts.Removed, h.name)
		return nil
	case h.on[oldSide] == nil:
		// Comparing borrows the peer, so it is done one at a time.
		var peer [2]*ir.Program
		if programs := m.peers[kindOf(h.on[newSide].Host)]; programs != nil {
			if peer, err = programs(); err != nil {
				return err
			}
		}
		m.merge(h.name, compareNewcomer(peer[newSide], o.programs[newSide]))
		m.Hosts.Added = append(m.Hosts.Added, h.name)
		return nil
	case h.doesErrands():
		// Comparing renames variables, which the errands of one host share among their delegates.
		o.findings = compareHost(o.programs[oldSide], o.programs[newSide])
	}
	difference := fmt.Sprint(kindOf(h.on[newSide].Host), o.relabelling) + m.merge(h.name, o.findings)
	hosts, boots := &m.Hosts.Changed, &m.BootConfigs.Changed
	if len(o.changes) == 0 {
		hosts, boots = &m.Hosts.Untouched, &m.BootConfigs.Relabelled
	}
	*hosts = append(*hosts, h.name)
	if len(o.changes) == 0 && o.relabelling == 0 {
		return nil
	}
	if _, known := m.bootDiffers[difference]; !known {
		m.bootDiffers[difference], err = m.bootsOtherwise(h)
	}
	if m.bootDiffers[difference] {
		*boots = append(*boots, h.name)
	}
	return err
}

func (m *merger) bootsOtherwise(h *Host) (bool, error) {
	programs, err := h.compile()
	if err != nil {
		return false, err
	}
	configs := lists.MapInParallel(programs[:], func(program *ir.Program) string {
		if program == nil || program.Host.Controller {
			return ""
		}
		return m.bootConfig(program)
	})
	return configs[oldSide] != configs[newSide], nil
}

// merge folds in a host's findings, and returns a text that is the same for hosts with the same changes.
func (m *merger) merge(host string, found findings) (difference string) {
	for _, change := range found.changes {
		key := fmt.Sprintf("change %s %q %t %q", change.Kind, change.Title, change.May, change.Peer)
		for _, hunk := range change.Hunks {
			key += "\n" + hunk.essence()
		}
		if change.Peer != "" {
			key = withoutAddresses(token().FindAllString(key, -1))
		}
		difference += withoutName(key, host)
		fold(m, &m.Changes, key, change, host).absorb(change)
	}
	for _, unit := range found.units {
		fold(m, &m.Units, fmt.Sprintf("unit %q %s %t %q", unit.Unit, unit.Action, unit.May, unit.Because), unit, host)
	}
	for _, command := range found.commands {
		fold(m, &m.Commands, fmt.Sprintf("command %q %t %q", command.Handler, command.May, command.Because), command, host)
	}
	for _, download := range found.downloads {
		fold(m, &m.Downloads, fmt.Sprintf("download %q %q", download.Old, download.New), download, host)
	}
	for _, caveat := range found.refused {
		fold(m, &m.Refused, fmt.Sprintf("refused %q", caveat.What), caveat, host)
	}
	for _, rotation := range found.rotations {
		fold(m, &m.Rotations, fmt.Sprintf("rotation %q", rotation.Name), rotation, host)
	}
	for _, caveat := range found.notPickedUp {
		fold(m, &m.NotPickedUp, fmt.Sprintf("caveat %q %q", caveat.What, caveat.Why), caveat, host)
	}
	for _, caveat := range found.unpredictable {
		fold(m, &m.Unpredictable, fmt.Sprintf("unpredictable %q", caveat.What), caveat, host)
	}
	for _, leftover := range found.unmanaged {
		fold(m, &m.Unmanaged, fmt.Sprintf("leftover %q", leftover.Path), leftover, host)
	}
	return difference
}

// fold adds a host to the finding with the key, and returns that finding. Two
// hosts have the same one even if each has its own name in it.
func fold[T interface{ addHost(string) }](m *merger, list *[]T, key string, finding T, host string) T {
	general := withoutName(key, host)
	at, ok := m.seen[key]
	if !ok {
		at, ok = m.seen[general]
	}
	if !ok {
		at = len(*list)
		*list = append(*list, finding)
		m.seen[key], m.seen[general] = at, at
	}
	(*list)[at].addHost(host)
	return (*list)[at]
}

func (o *On) addHost(host string) {
	if len(o.Hosts) == 0 || o.Hosts[len(o.Hosts)-1] != host {
		o.Hosts = append(o.Hosts, host)
	}
}

func (c *Change) absorb(other *Change) {
	c.Varies = c.Varies || c.Title != other.Title || len(c.Hunks) != len(other.Hunks)
	for i, hunk := range c.Hunks[:min(len(c.Hunks), len(other.Hunks))] {
		c.Varies = !hunk.shareWith(other.Hunks[i]) || c.Varies
	}
}

// withoutName blanks a host's name where it stands as a whole word.
func withoutName(text, host string) string {
	isWord := func(at int) bool {
		return at >= 0 && at < len(text) && slices.ContainsFunc([]string{"az", "AZ", "09"}, func(span string) bool { return span[0] <= text[at] && text[at] <= span[1] })
	}
	var out strings.Builder
	done := 0
	for {
		at := strings.Index(text[done:], host)
		if at < 0 {
			return out.String() + text[done:]
		}
		start, end := done+at, done+at+len(host)
		out.WriteString(text[done:start])
		if isWord(start-1) || isWord(end) {
			out.WriteString(host)
		} else {
			out.WriteByte(0)
		}
		done = end
	}
}
