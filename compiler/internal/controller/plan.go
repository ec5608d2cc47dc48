package controller

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/internal/base/lists"
)

// Role is what becomes of a task. It only ever moves down this list, so the rounds end.
type Role uint8

// The roles.
const (
	Undecided Role = iota
	Acting
	Prepared
)

// Plan is what the rounds so far have shown. The zero Plan knows nothing, and one changes only between rounds.
type Plan struct {
	Trail Trail
	roles map[Task]Role
	// works are those of the last round, in written order.
	works []Work
	// unanswered are those of them that are to be prepared, and are not.
	unanswered []Work
	// live are those that run during the rollout.
	live    []Work
	written map[string]bool
}

// Role returns a task's.
func (p *Plan) Role(task Task) Role { return p.roles[task] }

// HasWork reports whether any task is known to run on the controller. If not, no Use need be logged.
func (p *Plan) HasWork() bool { return len(p.works) > 0 }

// HasLiveWork reports whether any runs during the rollout.
func (p *Plan) HasLiveWork() bool { return len(p.live) > 0 }

// Writes reports whether some work is known to write a path.
func (p *Plan) Writes(name string) bool { return p.written[name] }

// MakesFolder reports whether some work makes a folder, or one in it.
func (p *Plan) MakesFolder(name string) bool {
	return slices.ContainsFunc(p.works, func(w Work) bool {
		return slices.ContainsFunc(w.Touches, func(made string) bool { return holds(name, made) })
	})
}

// WritesIn reports whether some work of the rollout writes a file in a path, which is therefore a folder.
func (p *Plan) WritesIn(name string) bool {
	return slices.ContainsFunc(p.live, func(w Work) bool {
		return w.promiseOfPatterns(name) == Fills || slices.ContainsFunc(w.Writes, func(file string) bool { return file != name && holds(name, file) })
	})
}

// Unshown returns the fingerprints of the work that no host's program has.
func (p *Plan) Unshown() (fingerprints []string) {
	for _, work := range p.works {
		if work.Unshown {
			fingerprints = append(fingerprints, work.Fingerprint)
		}
	}
	return fingerprints
}

// Learn ends a round, and reports whether another must follow.
func (p *Plan) Learn(logs []*Log) (again bool) {
	var all Log
	for _, log := range logs {
		all.Works, all.Uses = append(all.Works, log.Works...), append(all.Uses, log.Uses...)
		all.Consumed, all.Checked = append(all.Consumed, log.Consumed...), append(all.Checked, log.Checked...)
	}
	slices.SortStableFunc(all.Works, func(a, b Work) int { return slices.Compare(a.Place, b.Place) })
	if len(all.Works) > 0 && !p.HasWork() { // No use was logged.
		p.works, p.roles = all.Works, map[Task]Role{}
		return true
	} else if len(all.Works) == 0 {
		return false
	}
	roles, unanswered, unshown := maps.Clone(p.roles), p.unanswered, p.Unshown()
	p.works, p.written = all.Works, map[string]bool{}
	for _, work := range p.works {
		for _, name := range work.Writes {
			p.written[name] = true
		}
	}
	for task := range needed(all, p.roles) {
		p.roles[task] = Prepared
	}
	if maps.Equal(roles, p.roles) { // Until then, what is prepared may yet show further needs.
		for _, work := range all.Works {
			p.roles[work.Task] = max(p.roles[work.Task], Acting)
		}
	}
	p.unanswered = slices.DeleteFunc(slices.Clone(p.works), func(w Work) bool { return w.Answered || w.Live || w.MustWait() || p.roles[w.Task] != Prepared })
	live := p.live
	p.live = slices.DeleteFunc(slices.Clone(p.works), func(w Work) bool { return !w.Live })
	same := func(a, b Work) bool {
		return slices.Equal(a.Place, b.Place) && slices.Equal(a.Writes, b.Writes) && slices.Equal(a.Patterns, b.Patterns) && a.Fingerprint == b.Fingerprint
	}
	return !maps.Equal(roles, p.roles) || !slices.Equal(unshown, p.Unshown()) || !slices.EqualFunc(unanswered, p.unanswered, same) || !slices.EqualFunc(live, p.live, same)
}

// Promise says what unanswered work will do to a path.
type Promise uint8

// The kinds of Promise, of which each is more than the one before.
const (
	NoPromise Promise = iota
	// Might is for any path, after work that could make any file.
	Might
	// Nearby is for a path beside those that such work makes.
	Nearby
	// Fills is for a folder that gets something in it, and Makes for the path itself.
	Fills
	Makes
)

// Promised returns the most that unanswered work before a place will do to a path, and that work.
func (p *Plan) Promised(name string, now fleet.Place) (most Promise, by *Work) {
	return promisedBy(p.unanswered, name, now)
}

// PromisedLive is Promised for the work that runs during the rollout.
func (p *Plan) PromisedLive(name string, now fleet.Place) (most Promise, by *Work) {
	return promisedBy(p.live, name, now)
}

func promisedBy(works []Work, name string, now fleet.Place) (most Promise, by *Work) {
	for i := range works {
		work := &works[i]
		if !precedes(work.Place, now) {
			break
		} else if promise := work.promise(name); promise > most {
			most, by = promise, work
		}
	}
	return most, by
}

func (w *Work) promise(name string) Promise {
	holdsIt := func(folder string) bool { return holds(folder, name) }
	isIn := func(file string) bool { return holds(name, file) }
	isBeside := func(file string) bool { return holds(file[:max(strings.LastIndexByte(file, '/'), 1)], name) }
	byPattern := w.promiseOfPatterns(name)
	switch {
	case byPattern == Makes || slices.ContainsFunc(w.Writes, holdsIt) || slices.Contains(w.Absent, name):
		return Makes
	case byPattern == Fills || slices.ContainsFunc(w.Writes, isIn) || slices.ContainsFunc(w.Touches, isIn) || slices.ContainsFunc(w.Absent, isIn):
		return Fills
	case w.Opaque && (slices.ContainsFunc(w.Writes, isBeside) || slices.ContainsFunc(w.Touches, holdsIt) || w.Dir != "" && holdsIt(w.Dir)):
		return Nearby
	case w.Opaque:
		return Might
	}
	return NoPromise
}

// promiseOfPatterns is for the names that a node completes. Work that is prepared has none.
func (w *Work) promiseOfPatterns(name string) (most Promise) {
	if !w.Live {
		return NoPromise
	}
	for _, pattern := range w.Patterns {
		wanted, parts := strings.Split(pattern, "/"), strings.Split(name, "/")
		shared := min(len(wanted), len(parts))
		if fits, _ := path.Match(strings.Join(wanted[:shared], "/"), strings.Join(parts[:shared], "/")); fits && shared == len(wanted) {
			return Makes
		} else if fits {
			most = Fills
		}
	}
	return most
}

// holds is filetree.Holds for clean paths. A fleet asks it of every host's work for every host's files.
func holds(folder, name string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return found && (rest == "" || rest[0] == '/' || folder == "/")
}

// surroundings returns the folders in which opaque work is likely to make more than it names.
func (w *Work) surroundings() []string {
	if !w.Opaque {
		return nil
	}
	folders := append(lists.Map(w.Writes, path.Dir), w.Touches...)
	if w.Dir != "" {
		folders = append(folders, w.Dir)
	}
	return folders
}

// Made returns the files that work on the controller may have made, and the folders of which all the content may be.
func (p *Plan) Made() (files, folders []string) {
	for _, work := range p.works {
		if p.roles[work.Task] == Prepared && !work.Live {
			folders = slices.Concat(folders, work.Writes, work.surroundings())
		}
		if work.Opaque && !work.OfNode && !work.Observes { // A review cannot tell which of them it has made.
			files = append(files, work.Names...)
		}
	}
	return lists.Distinct(files), lists.Distinct(folders)
}

// Overwrite is a file that the build reads, and that later work writes or removes.
type Overwrite struct {
	Path string
	By   Work
}

// Overwrites returns those of a round that stands. The build would see only what such a file is in the end.
func (p *Plan) Overwrites(logs []*Log) (found []Overwrite) {
	first := map[string]fleet.Place{}
	for _, log := range logs {
		for _, use := range log.Uses {
			if earliest, ok := first[use.Path]; use.Kind == Read && (!ok || precedes(use.Place, earliest)) {
				first[use.Path] = use.Place
			}
		}
	}
	names := slices.Sorted(maps.Keys(first))
	for _, work := range p.works {
		for _, name := range work.Writes {
			if read, ok := first[name]; ok && precedes(read, work.Place) && p.roles[work.Task] == Prepared {
				found = append(found, Overwrite{name, work})
			}
		}
		for _, removed := range work.Removes {
			for _, name := range names {
				if holds(removed, name) && !slices.Contains(work.Writes, name) && precedes(first[name], work.Place) && p.roles[work.Task] == Prepared {
					found = append(found, Overwrite{name, work})
				}
			}
		}
	}
	return found
}

// precedes reports whether one place comes before another, and is not around it.
func precedes(a, b fleet.Place) bool {
	shared := min(len(a), len(b))
	return slices.Compare(a[:shared], b[:shared]) < 0
}
