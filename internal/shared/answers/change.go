package answers

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// This file is for "rolec prepare", which holds the lock of secrets.Open meanwhile. None of it is safe for concurrent use.

// Read opens the store on disk. Messages give its files' paths from the folder root.
func Read(root string, places Places, stateOf func(path string) FileState) (*Store, error) {
	var sources [2]*diag.Source
	for i, name := range []string{PublicFile, SecretFile} {
		path := filepath.Join(places.Project, name)
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		shown, _ := filepath.Rel(root, path) // Both are absolute.
		sources[i] = &diag.Source{Name: shown, Text: string(text)}
	}
	return Open(sources[0], sources[1], places, stateOf)
}

// Records returns all of them, in no order.
func (s *Store) Records() []*Record {
	return slices.AppendSeq(slices.Collect(maps.Values(s.public.records)), maps.Values(s.secret.records))
}

// Put adds or replaces a record. It is kept as a secret if it says so, or looks like one. An inventory has had its secrets taken out.
func (s *Store) Put(record Record) {
	record.Value = Compacted(record.Value)
	record.Secret = record.Secret || record.Kind == Task || record.Kind == Look || record.Kind != Inventory && record.looksSecret()
	to, from := &s.public, &s.secret
	if record.Secret {
		to, from, record.Given = from, to, nil
	} else if len(record.Given) > maxGiven {
		record.Given = nil
	}
	from.remove(record.Key)
	if !reflect.DeepEqual(to.records[record.Key], &record) {
		to.put(&record)
	}
}

// maxGiven bounds a question that the public file spells out.
const maxGiven = 2000

// Forget removes a record, if there is one.
func (s *Store) Forget(key Key) {
	s.public.remove(key)
	s.secret.remove(key)
}

// SetSideFiles replaces them.
func (s *Store) SetSideFiles(paths []string) {
	names := lists.Map(paths, func(path string) string {
		name, _ := filepath.Rel(s.Project, path) // Both are absolute.
		return name
	})
	slices.Sort(names)
	s.public.sideFiles = slices.Compact(names)
}

// Run returns what is kept of the last one.
func (s *Store) Run() Run { return s.secret.run }

// SetRun replaces that.
func (s *Store) SetRun(run Run) { s.secret.run = run }

// Save writes the files that have changed, each wholly or not at all. It removes one that would be empty.
func (s *Store) Save() error {
	if err := s.save(&s.secret, SecretFile, 0o600); err != nil {
		return err
	}
	return s.save(&s.public, PublicFile, 0o666)
}

func (s *Store) save(shelf *shelf, name string, mode fs.FileMode) error {
	if !shelf.hasChanged() {
		return nil
	}
	path := filepath.Join(s.Project, name)
	text, err := shelf.marshal()
	if err == nil && shelf.isSecret {
		err = secrets.MakeFolder(s.Project)
	}
	if err == nil && shelf.isEmpty() {
		err = os.Remove(path)
	} else if err == nil {
		err = writeDurably(path, mode, text)
	}
	if err != nil {
		return diag.Errorf(diag.Pos{}, "cannot write %s: %v", name, err).WithHint("put that right, and run this again")
	}
	shelf.saved, shelf.savedRun, shelf.exists = maps.Clone(shelf.records), shelf.run, !shelf.isEmpty()
	shelf.savedSideFiles = shelf.sideFiles
	return nil
}

// Changed names the files whose saved records are not those that they had when the store was opened.
func (s *Store) Changed() (names []string) {
	for i, shelf := range []*shelf{&s.public, &s.secret} {
		if !maps.EqualFunc(shelf.opened, shelf.saved, func(a, b *Record) bool { return reflect.DeepEqual(a, b) }) ||
			!slices.Equal(shelf.openedSideFiles, shelf.savedSideFiles) {
			names = append(names, []string{PublicFile, SecretFile}[i])
		}
	}
	return names
}

func writeDurably(path string, mode fs.FileMode, text []byte) error {
	err := replace.File(path, mode, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
