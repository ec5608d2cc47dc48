package controller

import (
	"path"
	"slices"

	"github.com/rolec/rolec/internal/base/filetree"
)

// needed returns the tasks that the build cannot do without. The works are in written order.
func needed(all Log, roles map[Task]Role) map[Task]bool {
	n := &needs{tasks: map[Task]bool{}, at: map[string][]Use{}, below: map[string][]Use{}, claimed: map[string]Task{}}
	for _, use := range all.Uses {
		n.use(use)
	}
	for _, work := range all.Works {
		for _, name := range slices.Concat(work.Writes, work.Absent) {
			if _, taken := n.claimed[name]; !taken {
				n.claimed[name] = work.Task
			}
		}
	}
	consumed, checked := setOf(all.Consumed), setOf(all.Checked)
	passedOn := make([]bool, len(all.Works))
	for grew := true; grew; { // Going backwards, one pass finds nearly all.
		grew = false
		for i, work := range slices.Backward(all.Works) {
			isRead := consumed[work.Task] || checked[work.Task] && (work.Observes || work.Opening)
			if passedOn[i] || work.MustWait() || !n.tasks[work.Task] && roles[work.Task] != Prepared && !work.Wanted && !n.needs(work, isRead) {
				continue
			}
			n.tasks[work.Task], passedOn[i], grew = true, true, true
			for _, name := range work.Names {
				n.use(Use{Path: name, Place: work.Place, Kind: Needed, Scarce: slices.Contains(work.Absent, name)})
			}
			for _, task := range work.Reads {
				consumed[task] = true
			}
		}
	}
	return n.tasks
}

func setOf(tasks []Task) map[Task]bool {
	set := map[Task]bool{}
	for _, task := range tasks {
		set[task] = true
	}
	return set
}

type needs struct {
	tasks map[Task]bool
	// at has the uses of each path, and below those of the paths in each folder.
	at, below map[string][]Use
	// claimed has the first task that names each missing path, which is taken to be the one that makes it.
	claimed map[string]Task
}

func (n *needs) use(use Use) {
	n.at[use.Path] = append(n.at[use.Path], use)
	for name := use.Path; name != path.Dir(name); {
		name = path.Dir(name)
		n.below[name] = append(n.below[name], use)
	}
}

func (n *needs) needs(w Work, isRead bool) bool {
	if w.OfNode {
		return n.usesFilesOf(w)
	}
	return isRead || w.Opening && (w.Makes || n.isGuarded(w)) || n.usesFilesOf(w)
}

// isGuarded reports whether an earlier task has looked for a file that the work is to make.
func (n *needs) isGuarded(w Work) bool {
	return slices.ContainsFunc(slices.Concat(w.Writes, w.Absent), func(name string) bool {
		return slices.ContainsFunc(n.at[name], func(use Use) bool { return use.Kind == Looked && precedes(use.Place, w.Place) })
	})
}

func (n *needs) usesFilesOf(w Work) bool {
	// isUsed is for a path, what is in it, and the folders that hold it.
	isUsed := func(name string, counts func(Use) bool) bool {
		isLater := func(use Use) bool {
			return precedes(w.Place, use.Place) && (!w.OfNode || use.Host != w.Host) && counts(use)
		}
		for folder := name; folder != path.Dir(folder); folder = path.Dir(folder) {
			// A command that names a folder, such as ".", says too little of what it reads.
			if slices.ContainsFunc(n.at[folder], func(use Use) bool { return isLater(use) && (folder == name || use.Host != "") }) {
				return true
			}
		}
		return slices.ContainsFunc(n.below[name], isLater)
	}
	isSure := func(use Use) bool { return use.Kind != Tried }
	isLacking := func(use Use) bool { return use.Kind >= Needed && use.Scarce }
	return slices.ContainsFunc(w.Writes, func(name string) bool { return isUsed(name, func(Use) bool { return true }) }) ||
		slices.ContainsFunc(w.Touches, func(name string) bool { return isUsed(name, isSure) }) ||
		slices.ContainsFunc(w.Absent, func(name string) bool { return n.claimed[name] == w.Task && isUsed(name, isSure) }) ||
		w.Dir != "" && isUsed(w.Dir, func(use Use) bool {
			_, isExplained := n.claimed[use.Path]
			return filetree.Holds(w.Dir, use.Path) && !isExplained && (isLacking(use) || w.Answered && use.Kind >= Needed)
		})
}
