package lower

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// The hosts of a fleet render mostly the same texts from the same variables, so
// they share the results.
//
// An evaluation learns of its host only by asking its scope questions: what a
// variable is, and which file an include names. A trial runs it on a copy of the
// walk, and notes each question and its answer. Any task, of any host, that gives
// the same answers in the same order has the same result. The answer for a variable
// is the definition that wins, so checking it renders nothing.
//
// A trial is spoilt by all that is not plainly the same for everyone: a fact, what
// a task has set, hostvars, a lookup, a run-time value, a secret, a warning, an error,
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
	node    *yaml.Node
	// name is that of an option, whose specification is node.
	name    string
	file    *diag.Source
	options templar.Options
}

type purpose uint8

const (
	asValue purpose = iota
	asFinished
	asExpression
	asOption
)

// question asks for a variable, unless it says otherwise.
type question struct {
	name string
	// from, if set, asks for a template that this file includes.
	from project.Path
	// sealed asks whether there is a file of variables that was not opened.
	sealed bool
}

// answer is zero for a variable that is not set.
type answer struct {
	definition *yaml.Node
	value      value.Value
	file       *diag.Source
	// names is a list such as group_names, written out.
	names string
	// own says that it cannot be compared with another host's.
	own bool
}

// fork is a point in a subject's evaluation: its next question, or its end.
type fork struct {
	asks question
	next sync.Map // of answer to *fork
	ends bool
	// result is nil at the end of a spoilt trial.
	result value.Value
}

// precedents is the trials of one subject, as a tree. The zero answer leads from start to its root.
type precedents struct {
	start  fork
	trials atomic.Int32
}

// trial is one evaluation under watch.
type trial struct {
	questions []question
	answers   []answer
	asked     map[question]bool
	spoilt    bool
}

// shared returns what evaluate gives in s, if possible without calling it.
func (s *scope) shared(what subject, evaluate func(*scope) (value.Value, error)) (value.Value, error) {
	if !s.mayShare() {
		return evaluate(s)
	}
	found, ok := s.precedents.Load(what)
	if !ok {
		found, _ = s.precedents.LoadOrStore(what, &precedents{})
	}
	known := found.(*precedents)
	result, ok := known.follow(s)
	if !ok && known.trials.Load() < maxTrials {
		known.trials.Add(1)
		var t *trial
		t, result = s.attempt(what, evaluate)
		known.add(t, result)
	}
	if result == nil {
		return evaluate(s)
	}
	return plainCopy(result), nil
}

func (s *scope) mayShare() bool {
	if s.Unshared || len(s.hosts) < minSharers || s.member != nil || s.trial != nil || s.owner == nil || s.owner != s.host || s.hostOnly {
		return false
	}
	// The first to read the inventory reports what is wrong with it, and that must be no trial.
	_, inventoryRead := s.play.inventory[s.owner]
	return inventoryRead && len(*s.rendering) <= trialDepth
}

// follow returns the result of the trial that had the answers of s, if there was one.
func (p *precedents) follow(s *scope) (value.Value, bool) {
	for at, given := &p.start, (answer{}); ; given = s.answer(at.asks) {
		next, ok := at.next.Load(given)
		if !ok {
			return nil, false
		} else if at = next.(*fork); at.ends {
			return at.result, true
		}
	}
}

func (p *precedents) add(t *trial, result value.Value) {
	at, given := &p.start, answer{}
	for i, asked := range t.questions {
		next, _ := at.next.LoadOrStore(given, &fork{asks: asked})
		if at, given = next.(*fork), t.answers[i]; at.ends || at.asks != asked {
			return
		}
	}
	at.next.LoadOrStore(given, &fork{ends: true, result: result})
}

// attempt runs a trial, which leaves no trace in s. Its result is nil if it is spoilt.
func (s *scope) attempt(what subject, evaluate func(*scope) (value.Value, error)) (*trial, value.Value) {
	t := &trial{asked: map[question]bool{}}
	walk := *s.lowerer
	walk.trial, walk.problems, walk.secrecy, walk.templatedKeys, walk.trace = t, nil, secrecy{}, nil, trace{}
	inner := s.withLocals(nil)
	inner.lowerer, inner.rendering = &walk, new(make([]*yaml.Node, trialDepth))
	result, err := evaluate(inner)
	if err != nil || walk.secrecy != (secrecy{}) || len(walk.problems)+len(walk.templatedKeys) > 0 || t.spoilt {
		return t, nil
	} else if what.purpose != asFinished && !value.IsKey(result) { // Its items may be left to compute.
		return t, nil
	}
	return t, plainCopy(result)
}

// spoil notes that a trial, if this is one, has met what cannot be shared.
func (t *trial) spoil() {
	if t != nil {
		t.spoilt = true
	}
}

// errSpoilt hurries a spoilt trial to its end. No one sees it.
var errSpoilt = value.Refuse("this is the host's own")

// admits notes a question, and reports whether the evaluation may have its answer.
func (s *scope) admits(q question) bool {
	t := s.trial
	if t == nil {
		return true
	} else if !t.spoilt && !t.asked[q] {
		given := s.answer(q)
		t.questions, t.answers, t.asked[q], t.spoilt = append(t.questions, q), append(t.answers, given), true, given.own
	}
	return !t.spoilt
}

// answer follows Variable and resolve, but gives up wherever they do more than pick a definition.
func (s *scope) answer(q question) answer {
	name, own := q.name, answer{own: true}
	if q.sealed {
		return answer{own: len(s.sealedFiles()) > 0}
	} else if q.from != (project.Path{}) {
		file, err := templateScope{s, q.from}.include(name)
		if err != nil || file.Secret {
			return own
		}
		return answer{file: file}
	} else if v, ok := s.locals[name]; ok {
		return answerOf(v, !s.itemMarks.any())
	} else if name == "inventory_hostname" || name == "inventory_hostname_short" || name == "ansible_play_name" {
		return own
	} else if v := s.magic(name); v != nil {
		return s.magicAnswer(v)
	} else if strings.HasPrefix(name, facts.Prefix) {
		return own
	}
	isGathered := func(g gathering) bool {
		fact, ok := strings.CutPrefix(name, g.prefix)
		return ok && appendFact(nil, g, fact) != nil
	}
	if len(s.setIn(factTier, name))+len(s.setIn(includedTier, name)) > 0 || slices.ContainsFunc(s.gatherings(false), isGathered) {
		return own
	}
	for _, layers := range [...]stack{s.overriding(), s.declared(), s.defaults()} {
		if found := layers.holder(name); found != nil && found.nodes[name] != nil {
			return answer{definition: found.nodes[name]}
		} else if found != nil {
			return answerOf(found.values[name], !found.marks.any())
		}
	}
	if v := s.fallback(name); v != nil {
		return answerOf(v, true)
	}
	return answer{}
}

// maxNames bounds a list that is compared by what it holds.
const maxNames = 64

func (s *scope) magicAnswer(v value.Value) answer {
	if list, ok := v.(*value.List); ok && list.Len() <= maxNames {
		text, err := value.Repr(list)
		return answer{names: text, own: err != nil}
	} else if groups, ok := v.(*value.Dict); ok && groups == s.groups {
		return answer{value: groups}
	}
	return answerOf(v, true)
}

// answerOf admits the values that are equal only if they are the same, as 0.0 and -0.0 are not.
func answerOf(v value.Value, public bool) answer {
	switch v.(type) {
	case value.None, value.Bool, value.Int, value.String:
		if public {
			return answer{value: v}
		}
	}
	return answer{own: true}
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
		if plain {
			return copied
		}
	case value.None, value.Bool, value.Int, value.Float, value.String, value.Omit:
		return v
	}
	return nil
}
