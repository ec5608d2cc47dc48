package answers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
)

const (
	version      = 1
	publicHeader = "# Written by rolec prepare. Commit this file: it holds nothing secret.\n"
	secretHeader = "# Written by rolec prepare. It holds secrets: keep it and copy it with the rest of this folder.\n"
)

// A shelf is what one of a store's files holds.
type shelf struct {
	isSecret bool
	records  map[Key]*Record
	run      Run
	// sideFiles are sorted, and seen from the project.
	sideFiles []string

	// saved and savedRun are what is on disk, if the file exists.
	exists         bool
	saved          map[Key]*Record
	savedRun       Run
	savedSideFiles []string
	// opened is what it had at first.
	opened          map[Key]*Record
	openedSideFiles []string
	// texts spares encoding all records for each new one.
	texts map[*Record][]byte
}

func (s *shelf) put(record *Record) {
	s.remove(record.Key)
	s.records[record.Key] = record
}

func (s *shelf) remove(key Key) {
	delete(s.texts, s.records[key])
	delete(s.records, key)
}

// isEmpty reports whether it needs no file. None is kept just to say that a run is unfinished.
func (s *shelf) isEmpty() bool { return len(s.records)+len(s.run.Orphans)+len(s.sideFiles) == 0 }

func (s *shelf) hasChanged() bool {
	if !s.exists {
		return !s.isEmpty()
	}
	return !reflect.DeepEqual(s.records, s.saved) || fmt.Sprint(s.run) != fmt.Sprint(s.savedRun) || !slices.Equal(s.sideFiles, s.savedSideFiles)
}

// head is all of a file but its records.
type head struct {
	Version int `yaml:"version"`
	Run     `yaml:",inline"`
	Made    []text `yaml:"made,omitempty"`
}

// entry is a Record in a file.
type entry struct {
	Kind    Kind               `yaml:"kind"`
	Subject text               `yaml:"subject"`
	Given   yaml.Node          `yaml:"given,omitempty"`
	Key     Key                `yaml:"key"`
	Files   map[text]FileState `yaml:"files,omitempty"`
	Made    []text             `yaml:"made,omitempty"`
	Missed  []text             `yaml:"missed,omitempty"`
	Yield   string             `yaml:"yield,omitempty"`
	Stamp   string             `yaml:"stamp,omitempty"`
	Changed bool               `yaml:"changed,omitempty"`
	Failure text               `yaml:"failure,omitempty"`
	Value   yaml.Node          `yaml:"value,omitempty"`
	// JSON stands for a Value that YAML cannot hold exactly.
	JSON text `yaml:"json,omitempty"`
}

func entryOf(r *Record) entry {
	e := entry{
		Kind: r.Kind, Subject: text(r.Subject), Key: r.Key, Files: map[text]FileState{}, Yield: r.Yield,
		Stamp: r.Stamp, Changed: r.Changed, Failure: text(r.Failure),
	}
	for name, state := range r.Files {
		e.Files[text(name)] = state
	}
	e.Made, e.Missed = convert[text](r.Made), convert[text](r.Missed)
	if given, exact := toYAML(r.Given); exact {
		e.Given = *given
	}
	if value, exact := toYAML(r.Value); exact {
		e.Value = *value
	} else {
		e.JSON = text(r.Value)
	}
	return e
}

func (e *entry) record(isSecret bool) (*Record, error) {
	r := &Record{
		Question: Question{Kind: e.Kind, Subject: string(e.Subject)}, Key: e.Key, Yield: e.Yield,
		Answer: Answer{Failure: string(e.Failure), Secret: isSecret, Changed: e.Changed, Stamp: e.Stamp},
	}
	for name, state := range e.Files {
		if r.Files == nil {
			r.Files = map[string]FileState{}
		}
		r.Files[string(name)] = state
	}
	r.Made, r.Missed = convert[string](e.Made), convert[string](e.Missed)
	var ofGiven, ofValue error
	r.Given, ofGiven = toJSON(&e.Given)
	if r.Value, ofValue = toJSON(&e.Value); e.JSON != "" {
		r.Value = json.RawMessage(e.JSON)
	}
	if e.Kind == "" || e.Key == "" || r.Value == nil && r.Failure == "" && ofValue == nil {
		return nil, errors.New("this answer lacks its kind, its key or its value")
	}
	return r, cmp.Or(ofGiven, ofValue)
}

func convert[To, From ~string](texts []From) (converted []To) {
	for _, text := range texts {
		converted = append(converted, To(text))
	}
	return converted
}

func (s *shelf) marshal() ([]byte, error) {
	out := bytes.NewBufferString(publicHeader)
	if s.isSecret {
		out = bytes.NewBufferString(secretHeader)
	}
	opening, err := encode(head{version, s.run, convert[text](s.sideFiles)})
	out.Write(opening)
	out.WriteString("answers:\n")
	inOrder := func(a, b *Record) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Key, b.Key))
	}
	for _, record := range slices.SortedFunc(maps.Values(s.records), inOrder) {
		if s.texts[record] == nil && err == nil {
			s.texts[record], err = encode([]entry{entryOf(record)})
		}
		out.Write(s.texts[record])
	}
	return out.Bytes(), err
}

func encode[T any](document T) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

var (
	// No line of an answer can be taken for one, as those are indented.
	conflictMark = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)
	lineInError  = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
)

func (s *shelf) parse(source *diag.Source) error {
	s.records, s.texts = map[Key]*Record{}, map[*Record][]byte{}
	if source == nil {
		return nil
	}
	source = &diag.Source{Name: source.Name, Text: strings.TrimPrefix(source.Text, "\ufeff"), Secret: s.isSecret}
	if mark := conflictMark.FindStringIndex(source.Text); mark != nil {
		return diag.Errorf(source.PosAt(mark[0]), "%s has a merge conflict", source.Name).WithHint("keep either side, and run: rolec prepare")
	}
	// The version is read alone, since a newer one may give the rest another shape.
	var tree yaml.Node
	var first struct{ Version int }
	err := yaml.Unmarshal([]byte(source.Text), &tree)
	if err == nil {
		err = tree.Decode(&first)
	}
	if first.Version > version {
		return diag.Errorf(diag.Pos{Source: source}, "%s has version %d, and this rolec reads only version %d", source.Name, first.Version, version).WithHint("use a newer rolec")
	} else if err == nil && first.Version != version {
		err = errors.New("it has no version")
	} else if err == nil {
		err = s.take(&tree)
	}
	if err != nil {
		return s.damaged(source, err)
	}
	s.exists, s.saved, s.savedRun = true, maps.Clone(s.records), s.run
	s.opened, s.openedSideFiles, s.savedSideFiles = s.saved, s.sideFiles, s.sideFiles
	return nil
}

func (s *shelf) take(tree *yaml.Node) error {
	var document struct {
		Run     `yaml:",inline"`
		Made    []string    `yaml:"made"`
		Answers []yaml.Node `yaml:"answers"`
	}
	if err := tree.Decode(&document); err != nil {
		return err
	}
	s.run, s.sideFiles = document.Run, document.Made
	for _, node := range document.Answers {
		var found entry
		if err := node.Decode(&found); err != nil {
			return err
		}
		record, err := found.record(s.isSecret)
		if err == nil && s.records[record.Key] != nil {
			err = errors.New("an earlier answer has the same key")
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", node.Line, err)
		}
		s.records[record.Key] = record
	}
	return nil
}

func (s *shelf) damaged(source *diag.Source, err error) error {
	why := err.Error()
	if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
		why = mistakes.Errors[0]
	}
	pos, start := diag.Pos{Source: source}, lineInError.FindStringSubmatch(why)
	if line, err := strconv.Atoi(start[1]); err == nil {
		pos.Line, pos.Column = line, 1
	}
	if s.isSecret { // The reason may quote it.
		return diag.Errorf(pos, "%s is damaged", source.Name).WithHint("restore it from your backup; without it, rolec prepare runs every command again")
	}
	return diag.Errorf(pos, "%s is damaged: %s", source.Name, why[len(start[0]):]).WithHint("restore it from version control, or remove it and run: rolec prepare")
}
