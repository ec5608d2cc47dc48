package secrets

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/rolec/rolec/compiler/diag"
)

// journal is a change to several files. Once it is on disk, the change will be made.
type journal struct {
	Version int            `json:"version"`
	Files   []journalEntry `json:"files"`
}

type journalEntry struct {
	Path string `json:"path"`
	// Replaces is the digest of what the file held, or empty if there was none.
	Replaces string `json:"replaces,omitempty"`
	// Content is nil for a file that is to be removed.
	Content []byte `json:"content"`
}

// begin makes secrets/ private, and puts the journal in it.
func (s *Store) begin(change journal) error {
	if s.unguarded != nil {
		return s.unguarded
	}
	if err := s.makeFolder(); err != nil {
		return err
	}
	text, err := json.Marshal(change)
	if err != nil {
		return err
	}
	return s.replaceFiles(journalEntry{Path: journalFile, Content: text})
}

// MakeFolder makes secrets/ in a home, or makes it private and has git ignore it.
func MakeFolder(home string) error { return (&Store{root: home, home: home}).makeFolder() }

func (s *Store) makeFolder() error {
	if err := os.MkdirAll(s.abs(Folder), 0o700); err != nil {
		return err
	}
	if err := os.Chmod(s.abs(Folder), 0o700); err != nil {
		return err
	}
	return s.hideFromGit()
}

// apply writes the files of a journal that are not written yet, and removes it.
func (s *Store) apply(change journal) error {
	var pending []journalEntry
	for _, entry := range change.Files {
		current, err := s.readDisk(entry.Path)
		switch {
		case err != nil:
			return err
		case bytes.Equal(current, entry.Content):
		case current == nil || digest(current) == entry.Replaces:
			pending = append(pending, entry)
		default:
			return diag.Errorf(diag.Pos{}, "a run was interrupted before it wrote %s, which has changed since", s.show(entry.Path)).
				WithHint("move that file away to let rolec finish, or remove %s to keep it", s.show(journalFile))
		}
	}
	if err := s.replaceFiles(pending...); err != nil {
		return err
	}
	return os.Remove(s.abs(journalFile))
}

// Recover finishes the Commit of a run that was killed, and puts in place the versions that the lock names.
func (s *Store) Recover() (news diag.List, err error) {
	var change journal
	if found, err := s.readOwn(journalFile, journalVersion, &change); err != nil {
		return nil, err
	} else if found {
		if err := s.apply(change); err != nil {
			return nil, err
		}
		s.changed = true
		news.Add(diag.Noticef(diag.Pos{}, "finished storing the secrets of a run that was interrupted"))
		if err := s.load(); err != nil {
			return news, err
		}
	}
	if !s.following {
		return news, nil
	}
	switched, _, err := s.Commit()
	return append(news, switched...), err
}

// Interrupted reports whether there is a Commit for Recover to finish.
func (s *Store) Interrupted() bool { return s.has(journalFile) }
