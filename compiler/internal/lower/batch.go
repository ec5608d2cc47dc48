package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// batch is the hosts that serial has a host run a play with.
type batch struct {
	// number counts from 0. first and end bound the hosts' positions in the play.
	number, first, end int
	// alone says that no host of the play has company, whatever the limit.
	alone bool
	// err says why serial cannot be read. Only what depends on it is then at fault.
	err error
}

// enterBatch comes before the play's first task. serial may be in one of its files of variables.
func (l *lowerer) enterBatch(f frame) {
	if isTemplate(l.play.Serial) {
		undo := l.checkpoint()
		l.readVarsFiles(f, func(diag.Pos, error) {})
		undo()
	}
	l.play.batch = l.findBatch(f)
	l.play.layers = l.play.layers.WithoutFiles()
	l.link.EnterPlay(l.play.Play, l.play.batch.number)
}

func (l *lowerer) findBatch(f frame) batch {
	play := l.play
	found := batch{end: play.Size(), alone: play.Unlimited <= 1}
	if play.Serial.IsNull() || found.alone {
		return found
	}
	var sizes []ir.BatchSize
	undo := l.checkpoint()
	l.apart(func() { sizes, found.err = l.scope(f).serial(play.Serial) })
	undo()
	if len(sizes) == 0 {
		return found
	}
	found.alone = !slices.ContainsFunc(sizes, func(size ir.BatchSize) bool { return size.Of(play.Unlimited) > 1 })
	for {
		found.end = min(found.first+sizes[min(found.number, len(sizes)-1)].Of(play.Size()), play.Size())
		if play.Position(l.host) < found.end {
			return found
		}
		found.number, found.first = found.number+1, found.end
	}
}

// batchNames returns ansible_play_batch.
func (s *scope) batchNames() value.Value {
	all, own := s.play.Batch(), &s.play.batch
	switch {
	case s.play.Serial.IsNull() || all == nil:
		return s.remainingHosts(all)
	case own.err != nil:
		return faulty(s.play.Serial.Pos, own.err)
	case s.host == nil || s.fleet.Member != nil:
		return value.Invalid{Err: value.Refuse("under serial, ansible_play_batch is known only to a host that the inventory lists").WithHint("use ansible_play_hosts")}
	case s.play.batchNames == nil:
		s.play.batchNames = value.NewList(all.Items()[own.first:own.end]...).Indexed()
	}
	return s.remainingHosts(s.play.batchNames)
}
