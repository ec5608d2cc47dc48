package answers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// The files of a store, from the folder of rolec.lock.
const (
	PublicFile = "rolec.answers"
	SecretFile = secrets.Folder + "/.answers"
)

// Record is an answer as it is kept. One that is in a Store is never changed.
type Record struct {
	Question
	// Key is the question's. A record that was read may lack Given, which is only there for people.
	Key Key
	// Answer.Made holds names, as Places gives them.
	Answer
	// Files has, by those names, the states of the request's files that exist.
	Files map[string]FileState
	// Yield is a digest of the states of the made files just after the work.
	Yield string
	// Missed names the files that the work has neither found nor made.
	Missed []string
}

// Run is what is kept of the run that the records are the trace of.
type Run struct {
	// Unfinished says that it has failed or was killed, or is still going on.
	Unfinished bool `yaml:"unfinished,omitempty"`
	// Orphans names the files that work which has left no answer has made, or may have.
	Orphans []string `yaml:"orphans,omitempty"`
	// AtWork names the made files that the present work may change, and Passed the earlier answers that this does not outdate.
	AtWork []string `yaml:"at_work,omitempty"`
	Passed []Key    `yaml:"passed,omitempty"`
}

// Store is a project's records. As a Source it only replays.
type Store struct {
	Places
	// StateOf tells how a path is now.
	StateOf func(path string) FileState

	public, secret shelf
}

// Open reads a store's files, of which either may be nil.
func Open(public, secret *diag.Source, places Places, stateOf func(path string) FileState) (*Store, error) {
	s := &Store{Places: places, StateOf: stateOf, secret: shelf{isSecret: true}}
	if err := s.public.parse(public); err != nil {
		return nil, err
	}
	return s, s.secret.parse(secret)
}

// Find returns a question's record, or nil. A public one comes first, since reviews have no other.
func (s *Store) Find(key Key) *Record {
	if found := s.public.records[key]; found != nil {
		return found
	}
	return s.secret.records[key]
}

// Answer implements Source.
func (s *Store) Answer(request Request) (Answer, State) {
	record := s.Find(request.Key())
	if record == nil {
		return Answer{}, Missing
	}
	answer := record.Answer
	answer.Made = s.Among(record.Made, request.Files)
	if s.Differs(record, request.Files) || s.hasLost(record) || request.Holds != nil && !request.Holds(answer) {
		return Answer{Made: answer.Made, Secret: answer.Secret}, Outdated
	}
	return answer, Current
}

// Differs reports whether any of the paths is now otherwise than a record has it.
func (s *Store) Differs(record *Record, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return s.stateIn(record, path) != s.StateOf(path) })
}

// hasLost reports whether a file of the project is gone that the work had found in a folder, or by a pattern.
func (s *Store) hasLost(record *Record) bool {
	for name := range record.Files {
		if rest, isOwn := strings.CutPrefix(name, "./"); isOwn && s.StateOf(filepath.Join(s.Project, rest)) == Absent {
			return true
		}
	}
	return false
}

// SideFiles implements Maker.
func (s *Store) SideFiles() []string {
	return lists.Map(s.public.sideFiles, func(name string) string { return filepath.Join(s.Project, name) })
}

func (p Places) stateIn(record *Record, path string) FileState {
	for _, name := range p.Names(path) {
		if state, found := record.Files[name]; found {
			return state
		}
	}
	return Absent
}

// Among returns those of the paths that have one of the names.
func (p Places) Among(names, paths []string) (found []string) {
	for _, path := range paths {
		if len(names) > 0 && slices.ContainsFunc(p.Names(path), func(name string) bool { return slices.Contains(names, name) }) {
			found = append(found, path)
		}
	}
	return found
}

// OnlyPublic is a Source less its secret answers.
type OnlyPublic struct{ Source }

// Answer implements Source.
func (o OnlyPublic) Answer(request Request) (Answer, State) {
	if answer, state := o.Source.Answer(request); !answer.Secret {
		return answer, state
	}
	return Answer{}, Missing
}
