package lower

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/internal/value"
)

// precedents is the trials of one subject, as a tree. The zero answer leads from start to its root.
type precedents struct {
	start  fork
	trials atomic.Int32
	adding sync.Mutex
}

// fork is a point in a subject's evaluation: its next question, or its end.
type fork struct {
	// given is the answer that leads here.
	given answer
	asks  question
	next  atomic.Pointer[[]*fork]
	ends  bool
	// result is nil at the end of a spoilt trial.
	result value.Value
	read   marks
}

// after returns where an answer leads, or nil.
func (f *fork) after(given answer) *fork {
	if all := f.next.Load(); all != nil {
		for _, next := range *all {
			if next.given == given {
				return next
			}
		}
	}
	return nil
}

// extend returns where next's answer leads, which is next unless it led somewhere before.
func (f *fork) extend(next *fork) *fork {
	if known := f.after(next.given); known != nil {
		return known
	}
	all := []*fork{next}
	if others := f.next.Load(); others != nil {
		all = slices.Concat(*others, all)
	}
	f.next.Store(&all)
	return next
}

// follow returns the result of the trial that had the answers of s, if there was one.
func (p *precedents) follow(s *scope) (value.Value, bool) {
	for at := p.start.after(answer{}); at != nil; at = at.after(s.answer(at.asks)) {
		if at.ends {
			if at.result != nil {
				s.mark(at.read)
			}
			return at.result, true
		}
	}
	return nil, false
}

func (p *precedents) add(t *trial, result value.Value) {
	p.adding.Lock()
	defer p.adding.Unlock()
	at, given := &p.start, answer{}
	for i, asked := range t.questions {
		if at, given = at.extend(&fork{given: given, asks: asked}), t.answers[i]; at.ends || at.asks != asked {
			return
		}
	}
	at.extend(&fork{given: given, ends: true, result: result, read: t.read})
}
