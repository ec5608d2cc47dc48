package controller

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/shared/describe"
)

// This file decides which chores are followed: they run nowhere, and the nodes make for themselves
// what they take of their files. Each is followed until a round shows that it must really be done. It is then
// dropped, and is Work like any other.

// Deed is one call that is a chore.
type Deed struct {
	module.Chore
	Pos   diag.Pos
	Place fleet.Place
	// When is the condition that its host gets there.
	When ir.Expr
	// Real says that it is not followed, and Why tells people the reason if they can change it.
	Real bool
	Why  string
	// Wide says that its folder holds much that the playbook has not put there, and Shared that it is in the project.
	Wide, Shared bool
	// Marks are the secrets in its download, and SecretURL says that its URL has one.
	Marks     marks.Set
	SecretURL bool
}

// Spot is a task's dealing with one path. It is the same from one round to the next.
type Spot struct {
	Task Task
	Path string
}

// Spot returns the deed's.
func (d *Deed) Spot() Spot { return Spot{TaskAt(d.Pos), d.Path} }

// Project reports whether a path is the project's or a role's.
type Project func(path string) bool

// spares reports whether a path is in a deed's folder only because the project happens to lie there, as in /tmp.
func (p Project) spares(d *Deed, name string) bool {
	return d.Wide && !d.Shared && filetree.Holds(d.reach(), name) && p(name)
}

func (d *Deed) brings() bool { return d.Kind <= module.Copies }

// Take is a node's taking of a path, which these deeds have made.
type Take struct {
	Path  string
	Place fleet.Place
	Deeds []*Deed
}

// Guess is a look at a path that was told that nothing is there, in case it only guards a download.
type Guess struct {
	Spot
	Place fleet.Place
}

// TrailLog is what one host's walk has followed.
type TrailLog struct {
	Deeds   []*Deed
	Takes   []Take
	Guesses []Guess
	// Pending says that some download has a path that is not known yet.
	Pending bool
}

// Trail is what the rounds so far have shown of chores. It changes only between rounds.
type Trail struct {
	// deeds are those of the last round that any host could repeat, each once.
	deeds index
	// shape is all the deeds of that round in words.
	shape []string
	// started says that some round has had a download, so that uses are logged.
	started          bool
	dropped, fetched map[Spot]bool
	lacking          map[diag.Pos]bool
}

// Started reports whether a Use must be logged for the trail's sake.
func (t *Trail) Started() bool { return t.started }

// Dropped reports whether a deed or a guess is known not to be followed.
func (t *Trail) Dropped(spot Spot) bool { return t.dropped[spot] }

// Lacks reports whether some host reads a field of a task's result that only a real run gives.
func (t *Trail) Lacks(task diag.Pos) bool { return t.lacking[task] }

// Circumstances are what a Trail must know beside the logs.
type Circumstances struct {
	// Lacking has the tasks of whose result a field is read that only a real run gives.
	Lacking map[diag.Pos]bool
	// Partial says that some hosts or tasks are left out, which may be the ones that take a download.
	Partial bool
	Project Project
}

// Learn ends a round, and reports whether another must follow. Only after one that needs none do the logs' works stand.
func (t *Trail) Learn(logs []*Log, given Circumstances) (again bool) {
	v := verdict{Circumstances: given}
	for _, log := range logs {
		v.Works, v.Uses = append(v.Works, log.Works...), append(v.Uses, log.Uses...)
		v.Deeds, v.Takes, v.Guesses = append(v.Deeds, log.Deeds...), append(v.Takes, log.Takes...), append(v.Guesses, log.Guesses...)
		v.Pending = v.Pending || log.Pending
	}
	if t.dropped == nil {
		t.dropped, t.fetched = map[Spot]bool{}, map[Spot]bool{}
	}
	if t.started || v.Pending || slices.ContainsFunc(v.Deeds, func(deed *Deed) bool { return deed.Download != nil }) {
		lacksMore := len(given.Lacking) > len(t.lacking)
		if t.lacking = given.Lacking; t.remember(v.Deeds) || lacksMore {
			return true
		}
	}
	before := len(t.dropped)
	maps.Copy(t.dropped, v.toDrop(t.started))
	return len(t.dropped) > before
}

// remember keeps a round's deeds for the next, and reports whether they are other than that round was given.
func (t *Trail) remember(deeds []*Deed) (differ bool) {
	differ, t.started = !t.started, true
	var shared []*Deed
	seen := map[string]bool{}
	for _, deed := range deeds {
		words := deed.inWords()
		if !seen[words] && deed.isPortable() {
			own := *deed
			own.When = ir.Truth(true) // It holds for some host.
			shared = append(shared, &own)
		}
		seen[words] = true
		// A download that has just come to light may be what a dropped deed is for. There are only so many.
		if deed.Download != nil && !t.fetched[deed.Spot()] {
			t.fetched[deed.Spot()], differ = true, true
			clear(t.dropped)
		}
	}
	shape := slices.Sorted(maps.Keys(seen))
	differ = differ || !slices.Equal(shape, t.shape)
	t.shape, t.deeds = shape, indexOf(shared)
	return differ
}

func (d *Deed) operands() []ir.Expr {
	operands := []ir.Expr{d.Options, d.Include, d.Exclude, d.Mode}
	if d.Download != nil {
		inputs, _ := ir.Operands(d.Download)
		for _, input := range inputs {
			operands = append(operands, *input)
		}
	}
	return slices.DeleteFunc(operands, func(e ir.Expr) bool { return e == nil })
}

// isPortable reports whether a deed reads nothing that only its own node knows.
func (d *Deed) isPortable() bool {
	return !slices.ContainsFunc(d.operands(), func(e ir.Expr) bool { return len(ir.Reads(e)) > 0 })
}

func (d *Deed) inWords() string {
	words := fmt.Sprintf("%v %d %q %q %t", d.Place, d.Kind, d.Path, d.From, d.Real)
	for _, operand := range d.operands() {
		words += " " + describe.Expr(operand)
	}
	return words
}

// index finds deeds by their paths.
type index struct {
	// at has those of each path, and below those of the paths in each folder.
	at, below map[string][]*Deed
}

func indexOf(deeds []*Deed) index {
	x := index{map[string][]*Deed{}, map[string][]*Deed{}}
	for _, deed := range deeds {
		x.at[deed.reach()] = append(x.at[deed.reach()], deed)
		for name := deed.reach(); name != path.Dir(name); {
			name = path.Dir(name)
			x.below[name] = append(x.below[name], deed)
		}
	}
	return x
}

// reach is the path that holds all that a deed can touch. A server may give a file any name.
func (d *Deed) reach() string {
	if d.Kind == module.Downloads && d.Inside {
		return path.Dir(d.Path)
	}
	return d.Path
}

func (x index) overlapping(name string) []*Deed {
	found := slices.Concat(x.at[name], x.below[name])
	for name != path.Dir(name) {
		name = path.Dir(name)
		found = append(found, x.at[name]...)
	}
	return found
}

// verdict finds what a round shows cannot be followed.
type verdict struct {
	Log
	Circumstances
	deeds index
	drops map[Spot]bool
}

// toDrop drops all if there are no downloads.
func (v *verdict) toDrop(hasDownloads bool) map[Spot]bool {
	v.deeds, v.drops = indexOf(v.Deeds), map[Spot]bool{}
	for _, use := range v.Uses {
		v.needForReal(use.Path, use.Place, use.Kind != Tried)
	}
	for _, work := range v.Works {
		v.allowFor(work)
	}
	for _, deed := range v.Deeds {
		if v.Lacking[deed.Pos] || !hasDownloads {
			v.drop(deed)
		}
	}
	if !v.Pending {
		v.dropIdle()
	}
	for _, guess := range v.Guesses {
		if !v.guards(guess) {
			v.drops[guess.Spot] = true
		}
	}
	return v.drops
}

func (v *verdict) drop(deed *Deed) {
	if !deed.Real {
		v.drops[deed.Spot()] = true
	}
}

// needForReal drops the deeds before a place that have a part in a path. Those that bring nothing count only if all do.
func (v *verdict) needForReal(name string, place fleet.Place, all bool) {
	deeds := slices.DeleteFunc(v.deeds.overlapping(name), func(d *Deed) bool { return !precedes(d.Place, place) || v.Project.spares(d, name) })
	isDownload := slices.ContainsFunc(v.deeds.at[name], func(d *Deed) bool { return d.Kind == module.Downloads && !d.Inside })
	for _, deed := range deeds {
		if deed.brings() && (!isDownload || deed.Path == name) || !deed.brings() && all {
			v.drop(deed)
		}
	}
}

// allowFor drops what some work names, and what is taken together with its files.
func (v *verdict) allowFor(work Work) {
	names, written := work.Names, slices.Concat(work.Writes, work.Absent)
	if work.Dir != "" {
		names = append(slices.Clip(names), work.Dir)
	}
	for _, name := range names {
		// A chore that brings nothing is none the worse for what is missing.
		if slices.ContainsFunc(v.deeds.at[name], func(d *Deed) bool { return d.Pos == work.Pos && !d.brings() }) {
			return
		}
		v.needForReal(name, work.Place, true)
	}
	for _, take := range v.Takes {
		if precedes(work.Place, take.Place) && slices.ContainsFunc(written, func(name string) bool { return filetree.Overlap(name, take.Path) }) {
			for _, deed := range take.Deeds {
				if deed.brings() {
					v.drop(deed)
				}
			}
		}
	}
}

// dropIdle drops the tasks that have no part in what a node takes. They are meant for the controller itself.
func (v *verdict) dropIdle() {
	busy := map[diag.Pos]bool{}
	for _, take := range v.Takes {
		for _, deed := range take.Deeds {
			busy[deed.Pos] = true
		}
	}
	for _, deed := range v.Deeds {
		busy[deed.Pos] = busy[deed.Pos] || v.Partial && deed.brings() && !deed.Real
	}
	serves := func(around *Deed) bool {
		return slices.ContainsFunc(v.deeds.overlapping(around.Path), func(d *Deed) bool {
			// What is really downloaded must outlast the clean-up, for a build to read it.
			counts := d.brings() && (busy[d.Pos] && !d.Real || around.Kind == module.Removes)
			return counts && (!d.Wide || filetree.Holds(around.Path, d.Path))
		}) || slices.ContainsFunc(v.Takes, func(take Take) bool { return filetree.Overlap(take.Path, around.Path) })
	}
	for _, deed := range v.Deeds {
		busy[deed.Pos] = busy[deed.Pos] || !deed.brings() && serves(deed)
	}
	for _, deed := range v.Deeds {
		if !busy[deed.Pos] {
			v.drop(deed)
		}
	}
}

// guards reports whether a later deed that is followed makes the path of a guess.
func (v *verdict) guards(guess Guess) bool {
	isTaken := slices.ContainsFunc(v.Takes, func(take Take) bool { return filetree.Overlap(take.Path, guess.Path) })
	return slices.ContainsFunc(v.deeds.overlapping(guess.Path), func(d *Deed) bool {
		switch {
		case d.Real || !precedes(guess.Place, d.Place) || v.Project.spares(d, guess.Path):
			return false
		case d.Path == guess.Path:
			return (d.brings() || d.Kind == module.MakesFolder) && (!d.Wide || d.Inside)
		}
		// In a folder that has other things too, only the use of a path shows that it comes from the download.
		return d.brings() && filetree.Holds(d.reach(), guess.Path) && (isTaken || !d.Wide && !d.Shared && !d.Inside)
	})
}
