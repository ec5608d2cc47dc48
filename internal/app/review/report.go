// Package review says what a change to a project does to its hosts.
//
// It compares the two sides' programs step by step, and not their output, so a
// change shows once however many targets there are, and nothing is encoded. A
// step's role, name and position are no part of it. The programs are redacted,
// so there is no secret here to show.
//
//	version   takes each host as it is compiled
//	align     pairs each host's old steps with its new ones
//	lines     spells the pairs that differ, and hunk compares those lines
//	predict   follows each difference to the restarts that it causes
//	merge     folds the hosts that have the same finding
package review

import (
	"slices"

	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Report is what a change does. As JSON it is read by other programs, so fields
// are only ever added.
type Report struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Hosts   Hosts  `json:"hosts"`
	// HostsUnknown says that a side lacks the answer of an inventory, so that nothing was compared.
	HostsUnknown bool `json:"hosts_unknown,omitempty"`
	// Requirements are the roles and collections that the sides require differently.
	Requirements []Requirement `json:"requirements,omitempty"`

	// Refused is what a running host with the old side does not accept.
	Refused       []*Caveat     `json:"refused"`
	Rotations     []*Rotation   `json:"rotations"`
	Units         []*UnitChange `json:"units"`
	Commands      []*Command    `json:"commands"`
	Unpredictable []*Caveat     `json:"unpredictable"`
	Downloads     []*Download   `json:"downloads"`
	BootConfigs   BootConfigs   `json:"boot_configs"`
	NotPickedUp   []*Caveat     `json:"not_picked_up"`
	Unmanaged     []*Leftover   `json:"unmanaged"`
	Changes       []*Change     `json:"changes"`

	groups groups
}

// Hosts sorts every host of either side into one list.
type Hosts struct {
	Changed   []string `json:"changed"`
	Added     []string `json:"added"`
	Removed   []string `json:"removed"`
	Untouched []string `json:"untouched"`
}

// Requirement is one that is new, gone or different. Old or New is then empty.
type Requirement struct {
	// Kind is "role", "collection" or "setting".
	Kind string `json:"kind"`
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// BootConfigs lists the hosts whose boot config has other bytes.
type BootConfigs struct {
	Changed []string `json:"changed"`
	// Relabelled holds untouched hosts, where only such things as tasks' names differ.
	Relabelled []string `json:"relabelled"`
}

// On names the hosts that share a finding.
type On struct {
	Hosts []string `json:"hosts"`
}

// Rotation is a step in replacing a CA or a key pair.
type Rotation struct {
	Name string `json:"name"`
	// Step is the one that is taken, or undone, from 1 to 3.
	Step   int  `json:"step"`
	Undone bool `json:"undone"`
	// Leaps says that the sides belong to two rotations, though their hosts trust each other. Step is then where the new side is.
	Leaps bool `json:"leaps"`
	On
}

// UnitChange is what applying the new side does to a unit. For a reboot, Unit is empty.
type UnitChange struct {
	Unit   string      `json:"unit"`
	Action wiring.Verb `json:"action"`
	May    bool        `json:"may"`
	// Because lists the files and steps that cause it.
	Because []string `json:"because"`
	On
}

// Command is a handler that runs, and whose work is not on a unit as far as can be told.
type Command struct {
	Handler string   `json:"handler"`
	May     bool     `json:"may"`
	Because []string `json:"because"`
	On
}

// Download is one that is new, gone or different. Old or New is then nil.
type Download struct {
	Old *Source `json:"old"`
	New *Source `json:"new"`
	On
}

// Source is where a download comes from.
type Source struct {
	URL      string `json:"url"`
	Checksum string `json:"checksum"`
}

// Caveat is a change that a running host does not get, or whose effects cannot be told.
type Caveat struct {
	What string `json:"what"`
	Why  string `json:"why"`
	On
}

// Leftover is a path that stays on the hosts, though no task makes it any more.
type Leftover struct {
	Path string `json:"path"`
	On
}

// Change is the difference in one step.
type Change struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// File and Line say where it is written: on the new side, unless it was removed.
	File string `json:"file"`
	Line int    `json:"line"`
	May  bool   `json:"may"`
	// Peer, on added hosts, names the older host of their kind that they are compared with.
	Peer string `json:"peer,omitempty"`
	// Hunks are those of the first host. Varies says that on the others the
	// same words change, in lines that are not the same.
	Hunks  []*Hunk `json:"hunks"`
	Varies bool    `json:"varies"`
	On
}

// Kind says what happened to a step.
type Kind string

// The values of Change.Kind.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	Moved   Kind = "moved"
)

// Empty reports whether the change is known to do nothing to any host. That is never known
// of another requirement, whose Python is not run, and which may yet be installed as something else.
func (r *Report) Empty() bool {
	return !r.HostsUnknown && len(r.Requirements) == 0 && len(slices.Concat(r.Hosts.Changed, r.Hosts.Added, r.Hosts.Removed)) == 0
}

// JSON returns the report for programs.
func (r *Report) JSON() string {
	return wording.JSON(r)
}
