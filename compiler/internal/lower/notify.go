package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// notifier gathers the notifications of a task. In a loop each item that runs
// names its own handlers, and all are notified if any item changes something.
type notifier struct {
	sent []notification
	// mayChange says that some item may report a change.
	mayChange bool
	// certain lists the names that are sent by an item that always runs, and
	// shared those that every item sends.
	certain, shared []string
	senders         int
	trap            *trap
}

func (r *taskRun) noteNotifications(o *outcome, s *scope) {
	var node *yaml.Node
	r.apart(func() { node = s.keyword(playbook.Notify) })
	mayChange := o.changed() != ir.Truth(false)
	if node == nil || !mayChange && r.task.Loop == nil {
		return
	}
	entries := node.Items
	if node.Kind != yaml.Sequence {
		entries = []*yaml.Node{node}
	}
	var own []string
	for _, entry := range entries {
		var names []string
		read := r.apart(func() {
			var err error
			names, err = s.texts([]*yaml.Node{entry}, "the name of a handler")
			r.report(entry.Pos, err)
		})
		for _, name := range names {
			r.sent = append(r.sent, notification{name: name, pos: entry.Pos, task: r.step, secrets: read.Names(), doubtful: r.doubtful,
				role: r.frame.role, assumed: r.assumed})
		}
		own = append(own, names...)
	}
	r.setTrap(o, own)
	r.senders++
	if r.senders == 1 {
		r.shared = slices.Clone(own)
	}
	r.shared = slices.DeleteFunc(r.shared, func(name string) bool { return !slices.Contains(own, name) })
	if r.out == r.taskSteps {
		r.certain = append(r.certain, own...)
	}
	r.mayChange = r.mayChange || mayChange
}

// notify sends what the task's items have named.
func (r *taskRun) notify() {
	if !r.mayChange {
		return
	}
	r.placeTrap()
	for i, sent := range r.sent {
		r.sent[i].trap = r.trap
		if !slices.Contains(r.shared, sent.name) && !slices.Contains(r.certain, sent.name) {
			r.report(sent.pos, diag.Errorf(sent.pos, "the items of this loop notify different handlers, and only the node knows which of them run").
				WithHint("move the task to a file, and loop over an include_tasks of it"))
			return
		}
	}
	r.play.pending = append(r.play.pending, r.sent...)
}
