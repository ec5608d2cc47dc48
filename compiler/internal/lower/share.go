package lower

import (
	"slices"
	"unique"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// The hosts of a fleet render mostly the same texts from the same variables, so
// they share the results: of values, conditions and templates, and of the loops and
// filters in a template that is each host's own.
//
// An evaluation learns of its host only by asking its scope questions: what a
// variable is, and which file an include names. A trial runs it on a copy of the
// walk, and notes each question and its answer. Any task, of any host, that gives
// the same answers in the same order has the same result. The answer for a variable
// is the definition that wins, so checking it renders nothing.
//
// Through hostvars it may read the inventory, which is the same for all of a play. Its
// question is then whether any task, on any host, has set a variable of that name.
//
// A trial is spoilt by all that is not plainly the same for everyone: a fact, what
// a task has set, a lookup but vars, a run-time value, a branch on a secret, a warning, an error,
// or a result with parts left to compute. The evaluation is then done as if there were
// no sharing. So which host comes first changes the time that is taken, and nothing else.

const (
	// minSharers is how many hosts it takes to repay the trials.
	minSharers = 8
	// maxTrials bounds the trials of a subject, whose answers may differ for every host.
	maxTrials = 48
	// trialDepth is how deep in variables a trial starts, and the deepest that its
	// result is used, so that none hides a chain that is too long.
	trialDepth = maxIndirection / 2
)

// subject is what is evaluated: a node for some purpose, or a file with some options.
type subject struct {
	purpose purpose
	// key is that of an option, whose specification is node.
	node, key *yaml.Node
	file      *diag.Source
	options   unique.Handle[templar.Options]
	// offset is that of a passage in the file.
	offset int
}

type purpose int

const (
	asValue purpose = iota
	asFinished
	asExpression
	asOption
	asPassage
)

// trial is one evaluation under watch.
type trial struct {
	// scope is where it starts, and answers its questions.
	scope     *scope
	questions []question
	answers   []answer
	asked     map[question]bool
	spoilt    bool
	// read is the secrets that it has read, which mark whoever takes its result.
	read marks
}

// shared returns what evaluate gives in s, if possible without calling it.
func (s *scope) shared(what subject, evaluate func(*scope) (value.Value, error)) (value.Value, error) {
	if result := s.precedent(what, evaluate); result != nil {
		return plainCopy(result), nil
	}
	v, err := evaluate(s)
	if list, ok := v.(*value.List); ok && list.FitsRoster() {
		// A shared one would be a copy, and value.Choose can tell a list from its copy.
		return list.Clone(), err
	}
	return v, err
}

// precedent returns the result of a trial that stands for evaluate in s, or nil. It may run that trial.
func (s *scope) precedent(what subject, evaluate func(*scope) (value.Value, error)) value.Value {
	if !s.mayShare() {
		return nil
	}
	known := remembered(&s.precedents, what, func() *precedents { return &precedents{} })
	result, ok := known.follow(s)
	if !ok && known.trials.Load() < maxTrials {
		known.trials.Add(1)
		known.add(s.attempt(what, evaluate))
		result, _ = known.follow(s)
	}
	return result
}

func (s *scope) mayShare() bool {
	if s.Unshared || s.picks || len(s.hosts) < minSharers || s.member != nil || s.trial != nil || s.owner == nil || s.owner != s.host || s.hostOnly {
		return false
	}
	// The first to read the inventory reports what is wrong with it, and that must be no trial.
	_, inventoryRead := s.play.inventory[s.owner]
	return inventoryRead && len(*s.rendering) <= trialDepth
}

// attempt runs a trial, which leaves no trace in s. Its result is nil if it is spoilt.
func (s *scope) attempt(what subject, evaluate func(*scope) (value.Value, error)) (*trial, value.Value) {
	t := &trial{asked: map[question]bool{}}
	walk := *s.lowerer
	walk.trial, walk.problems, walk.reading, walk.templatedKeys, walk.trace = t, nil, reading{}, nil, trace{}
	inner := s.withLocals(nil)
	t.scope = inner
	inner.lowerer, inner.rendering = &walk, new(make([]*yaml.Node, trialDepth))
	result, err := evaluate(inner)
	if t.read = walk.read; err != nil || what.purpose == asPassage && t.read.withheld || len(walk.problems)+len(walk.templatedKeys) > 0 || t.spoilt {
		return t, nil
	} else if what.purpose == asPassage {
		return t, result
	} else if what.purpose == asFinished || value.IsKey(result) || isWithheldText(result) {
		return t, plainCopy(result)
	} else if list, ok := result.(*value.List); ok && list.FitsRoster() {
		return t, list.AsRoster()
	}
	return t, nil // Its items may be left to compute.
}

// spoil notes that a trial, if this is one, has met what cannot be shared.
func (t *trial) spoil() {
	if t != nil {
		t.spoilt = true
	}
}

// errSpoilt hurries a spoilt trial to its end. No one sees it.
var errSpoilt = value.Refuse("this is the host's own")

// isWithheldText reports whether v is text that is known but for secrets, on which no condition has any bearing.
func isWithheldText(v value.Value) bool {
	text, isUnknown := v.(value.Unknown)
	return isUnknown && !slices.ContainsFunc(ir.Pieces(text.Expr), func(piece ir.Expr) bool {
		_, isKnown := piece.(ir.Text)
		secret, isSecret := piece.(*ir.Secret)
		return !isKnown && (!isSecret || secret.Of != ir.String)
	})
}

// plainCopy returns a copy of a finished value, or nil if any part of it is more than data.
func plainCopy(v value.Value) value.Value {
	switch v.(type) {
	case *value.List, *value.Dict:
		plain := true
		copied := mapItems(v, func(item value.Value) value.Value {
			item = plainCopy(item)
			plain = plain && item != nil
			return item
		})
		if list, ok := copied.(*value.List); ok && plain {
			return list.AsRoster()
		} else if plain {
			return copied
		}
	case value.Unknown:
		if isWithheldText(v) {
			return v
		}
	case value.None, value.Bool, value.Int, value.Float, value.String, value.Omit:
		return v
	}
	return nil
}
