package review

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// A fleet's programs are too many to hold. So each host is compared as soon as it is compiled,
// and its programs are compiled again for the little that depends on other hosts.

// Version is a host's program on one side, and the means to have it again. It is zero if that side lacks the host.
type Version struct {
	Program *ir.Program
	Again   ir.Deferred
	// Place orders the hosts of that side.
	Place int
}

// The sides, as indexes.
const (
	oldSide = iota
	newSide
)

// Host is what a review keeps of a host.
type Host struct {
	name string
	// on is nil for a side that lacks it.
	on [2]*member
	// found is nil if it is yet to be compared.
	found *findings
}

// member is a host on one side.
type member struct {
	// Compile is nil for a machine that only does errands.
	ir.Deferred
	place int
	// delegates are the machines that its errands name, sent those errands, and received the ones that it does.
	delegates []ir.Host
	sent      []errand
	received  []delivery
}

// maxKept bounds the text of the findings that wait for Compare. It makes larger ones again.
const maxKept = 16 << 10

// Examine compares one host's programs, and keeps neither. It serves several goroutines at once.
func Examine(old, new Version) *Host {
	h, programs := &Host{}, [2]*ir.Program{old.Program, new.Program}
	placeholder.Number(programs[oldSide], programs[newSide])
	for side, version := range []Version{old, new} {
		if version.Program != nil {
			h.name, h.on[side] = version.Program.Host.Name, &member{Deferred: version.Again, place: version.Place}
			h.on[side].noteErrands(version.Program)
		}
	}
	if old.Program != nil && new.Program != nil && !old.Program.Host.Controller && !new.Program.Host.Controller {
		if found := compareHost(old.Program, new.Program); found.size() <= maxKept {
			h.found = &found
		}
	}
	return h
}

// compile returns the host's own programs, without the errands that it does.
func (h *Host) compile() (programs [2]*ir.Program, err error) {
	for side, m := range h.on {
		if m == nil || m.Compile == nil {
			continue
		} else if programs[side], err = m.Compile(); err != nil {
			return programs, err
		}
	}
	placeholder.Number(programs[oldSide], programs[newSide])
	return programs, nil
}

// programs returns all that is done on the host.
func (h *Host) programs() ([2]*ir.Program, error) {
	programs, err := h.compile()
	for side, m := range h.on {
		if m == nil {
			continue
		}
		var whole ir.Program
		if programs[side] != nil {
			whole = *programs[side]
		}
		whole.Host, whole.Plays = m.Host, slices.Concat(whole.Plays, m.errandPlays(programs[side]))
		programs[side] = &whole
	}
	return programs, err
}

func (f findings) size() (size int) {
	const perLine, perChange = 32, 256
	for _, change := range f.changes {
		size += perChange
		for _, hunk := range change.Hunks {
			for _, line := range hunk.Lines {
				size += perLine + len(line)
			}
		}
	}
	return size
}
