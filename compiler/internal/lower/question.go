package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// question is something that a shared evaluation learns of its host: see share.go.
type question struct {
	about topic
	name  string
	// from is the file that includes a template.
	from project.Path
}

type topic uint8

const (
	aVariable    topic = iota
	anInclude          // which template a name stands for
	sealedFiles        // whether there is a file of variables that was not opened
	aHostvarsKey       // whether a name, read through hostvars, comes from more than the inventory
)

// answer is zero for a variable that is not set.
type answer struct {
	definition *yaml.Node
	value      value.Value
	file       *diag.Source
	// play and stage stand for hostvars, since a play's folder has group_vars of its own.
	play  *sharedPlay
	stage *stage
	// names is a list such as group_names, written out.
	names string
	// public says that a role has declared the variable no secret.
	public bool
	// own says that it cannot be compared with another host's.
	own bool
}

// admits notes a question, and reports whether the evaluation may have its answer.
func (s *scope) admits(q question) bool {
	t := s.trial
	if t == nil {
		return true
	} else if s.hostOnly && q.about == aVariable {
		q.about = aHostvarsKey
	}
	if !t.spoilt && !t.asked[q] {
		given := t.scope.answer(q)
		t.questions, t.answers, t.asked[q], t.spoilt = append(t.questions, q), append(t.answers, given), true, given.own
	}
	return !t.spoilt
}

func (s *scope) answer(q question) answer {
	switch q.about {
	case anInclude:
		file, err := s.includedTemplate(q.from, q.name)
		if err != nil || file.Secret {
			return answer{own: true}
		}
		return answer{file: file}
	case sealedFiles:
		return answer{own: len(s.sealedFiles()) > 0}
	case aHostvarsKey:
		s.trace.ask(q.name) // If some host turns out to set it, there is another round.
		unprefixed := slices.ContainsFunc(s.gathered, func(g gathering) bool { return g.prefix == "" })
		return answer{own: s.hindsight.sets(q.name) || s.isSetByTask(q.name) || unprefixed}
	default:
		given := s.variableAnswer(q.name)
		given.public = s.public[q.name]
		return given
	}
}

func (s *scope) isSetByTask(name string) bool {
	return len(s.setIn(factTier, name))+len(s.setIn(includedTier, name)) > 0
}

// variableAnswer follows Variable and resolve, but gives up wherever they do more than pick a definition.
func (s *scope) variableAnswer(name string) answer {
	own := answer{own: true}
	if v, ok := s.locals[name]; ok {
		return answerOf(v, !s.itemMarks.any())
	} else if name == "hostvars" {
		return answer{play: s.play.sharedPlay, stage: s.stage}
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
	if s.isSetByTask(name) || slices.ContainsFunc(s.gatherings(false), isGathered) {
		return own
	}
	if found := s.holder(name); found.layer != nil && (found.marks.any() || found.noLog) {
		return own
	} else if found.layer != nil && found.nodes[name] != nil {
		if s.Config.MergesMappings && found.nodes[name].Kind == yaml.Mapping {
			return own
		}
		return definitionAnswer(found.nodes[name], found.origin)
	} else if found.layer != nil {
		return answerOf(found.values[name], true)
	}
	if v := s.fallback(name); v != nil {
		return answerOf(v, true)
	}
	return answer{}
}

// definitionAnswer lets hosts agree that each have their own line for a value in the inventory.
func definitionAnswer(node *yaml.Node, origin string) answer {
	if origin == "inventory" && isLiteral(node) && !answerOf(node.Value, true).own {
		return answer{value: node.Value}
	}
	return answer{definition: node}
}

// maxNames bounds a list that is compared by what it holds.
const maxNames = 64

func (s *scope) magicAnswer(v value.Value) answer {
	if list, ok := v.(*value.List); ok && list.IsRoster() || v == s.stage.groups() { // The fleet has one of each.
		return answer{value: v}
	} else if ok && list.Len() <= maxNames {
		text, err := value.Repr(list)
		return answer{names: text, own: err != nil}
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
