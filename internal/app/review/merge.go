package review

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rolec/rolec/compiler/ir"
)

// BootConfig returns the bytes that a host boots from.
type BootConfig func(*ir.Program) string

// Compare reports what going from the old programs to the new ones does.
func Compare(old, new []*ir.Program, bootConfig BootConfig) *Report {
	oldSide, newSide := placeErrands(old, new)
	old, new, bootConfig = oldSide.programs, newSide.programs, bootConfigs(bootConfig, oldSide, newSide)
	r := &Report{
		Format: "rolec-diff", Version: 1, groups: groupsOf(old, new),
		Hosts:       Hosts{[]string{}, []string{}, []string{}, []string{}},
		BootConfigs: BootConfigs{[]string{}, []string{}},
		Units:       []*UnitChange{}, Downloads: []*Download{}, NotPickedUp: []*Caveat{}, Unmanaged: []*Leftover{}, Changes: []*Change{},
		Commands: []*Command{}, Unpredictable: []*Caveat{}, Refused: []*Caveat{}, Rotations: []*Rotation{},
	}
	before := map[string]*ir.Program{}
	for _, program := range old {
		before[program.Host.Name] = program
	}
	m := merger{Report: r, bootConfig: bootConfig, seen: map[string]int{}, bootDiffers: map[string]bool{}}
	for i, found := range compareAll(before, new) {
		host := new[i].Host.Name
		m.merge(before[host], new[i], found)
		delete(before, host)
	}
	for _, program := range old {
		if before[program.Host.Name] != nil {
			r.Hosts.Removed = append(r.Hosts.Removed, program.Host.Name)
		}
	}
	return r
}

func compareAll(before map[string]*ir.Program, programs []*ir.Program) []findings {
	all := make([]findings, len(programs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	// Comparing renames variables, which a host shares with its delegates.
	if slices.ContainsFunc(slices.AppendSeq(slices.Clone(programs), maps.Values(before)), func(p *ir.Program) bool { return len(p.Errands()) > 0 }) {
		workers.SetLimit(1)
	}
	for i, program := range programs {
		if old := before[program.Host.Name]; old != nil {
			workers.Go(func() error {
				all[i] = compareHost(old, program)
				return nil
			})
		}
	}
	_ = workers.Wait() // No worker returns an error.
	peers := map[string]*ir.Program{}
	for _, program := range programs {
		if before[program.Host.Name] != nil {
			peers[kindOf(program.Host)] = program
		}
	}
	// One at a time, since comparing borrows the peer.
	for i, program := range programs {
		if before[program.Host.Name] == nil {
			all[i] = compareNewcomer(peers[kindOf(program.Host)], program)
		}
	}
	return all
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
}

func (m *merger) merge(old, new *ir.Program, found findings) {
	host := new.Host.Name
	difference := fmt.Sprint(kindOf(new.Host), found.relabelling)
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

	hosts, boots := &m.Hosts.Changed, &m.BootConfigs.Changed
	if old == nil {
		m.Hosts.Added = append(m.Hosts.Added, host)
		return
	} else if len(found.changes) == 0 {
		hosts, boots = &m.Hosts.Untouched, &m.BootConfigs.Relabelled
	}
	*hosts = append(*hosts, host)
	if len(found.changes) == 0 && found.relabelling == 0 {
		return
	}
	if _, known := m.bootDiffers[difference]; !known {
		m.bootDiffers[difference] = m.bootConfig(old) != m.bootConfig(new)
	}
	if m.bootDiffers[difference] {
		*boots = append(*boots, host)
	}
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
