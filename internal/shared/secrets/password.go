package secrets

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/ir"
)

const saltAlphabet = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// PasswordFile is what a file of Ansible's password lookup holds.
type PasswordFile struct{ Password, Salt, Ident string }

// ParsePassword reads "PASSWORD[ salt=SALT[ ident=IDENT]]".
func ParsePassword(text string) PasswordFile {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	at := strings.LastIndex(text, " salt=")
	if at < 0 {
		return PasswordFile{Password: text}
	}
	salt, ident, _ := strings.Cut(text[at+len(" salt="):], " ident=")
	return PasswordFile{text[:at], salt, ident}
}

func (p PasswordFile) marshal() []byte {
	text := p.Password
	if p.Salt != "" {
		text += " salt=" + p.Salt
	}
	if p.Ident != "" {
		text += " ident=" + p.Ident
	}
	return []byte(text + "\n")
}

func (r *run) newPassword(d ir.Declaration) {
	r.stage(d.Name, PasswordFile{Password: cmp.Or(d.Password.Preset, randomText(d.Password.Alphabet, d.Password.Length))}.marshal())
	if !path.IsAbs(d.Name) && !strings.HasPrefix(d.Name, Folder+"/") {
		r.exposed = append(r.exposed, r.show(d.Name))
	}
}

// salt adds a salt to a password that is to be hashed and has none, as Ansible does.
func (s *Store) salt(d ir.Declaration) error {
	content, err := s.read(d.Name)
	if content == nil || d.Password.SaltLength == 0 {
		return err
	}
	old := ParsePassword(string(content))
	salted := PasswordFile{old.Password, cmp.Or(old.Salt, randomText(saltAlphabet, d.Password.SaltLength)), cmp.Or(old.Ident, d.Password.Ident)}
	if salted == old {
		return nil
	}
	if _, isNew := s.staged[d.Name]; !isNew {
		s.noticef("added a salt to %s, so that its hash stays the same", s.show(d.Name))
	}
	s.stage(d.Name, salted.marshal())
	return nil
}
