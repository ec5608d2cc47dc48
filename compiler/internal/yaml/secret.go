package yaml

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vault"
)

// Secrets says how a Loader treats a file of variables that is a secret.
type Secrets struct {
	Keyring *vault.Keyring
	// Redact leaves such a file sealed. Its Vars then have one entry, whose key
	// IsSealed and whose value is withheld, which goes wherever its variables would.
	Redact bool
	// File, if set, reports whether a file is a secret by where it lies.
	File func(project.Path) (name, fingerprint string, isSecret bool)
}

// sealedPrefix starts a key that is no variable's name.
const sealedPrefix = "\x00"

// IsSealed reports whether a key of Vars stands for a file that was not opened.
func IsSealed(key string) bool { return strings.HasPrefix(key, sealedPrefix) }

// SealedKeys lists the keys of the files that were left sealed so far.
func (l *Loader) SealedKeys() []string {
	var keys []string
	for key := range l.sealed.Range {
		keys = append(keys, key.(string))
	}
	return keys
}

// Seal returns the variables that stand for a file whose content is withheld.
func (l *Loader) Seal(content value.Data, name string, pos diag.Pos) Vars {
	l.sealed.Store(sealedPrefix+name, nil)
	return Vars{sealedPrefix + name: {Pos: pos, Value: content, Secret: name}}
}

// AsSecret returns one withheld value for all the variables, or nil if none is sealed.
func (v Vars) AsSecret(name string, pos diag.Pos) *Node {
	names := slices.Sorted(maps.Keys(v))
	if !slices.ContainsFunc(names, IsSealed) {
		return nil
	}
	sealed, plain := value.NewDict(), value.NewDict()
	for _, key := range names {
		if IsSealed(key) {
			sealed.With(key, v[key].Plain())
		} else { // It may be a password, which could be guessed from a hash.
			plain.With(key, v[key].Plain())
		}
	}
	return &Node{Pos: pos, Value: value.Secret(name, value.Fingerprint(name, sealed)), Secret: name, Beside: plain}
}

func (l *Loader) secretVars(file project.Path) (vars Vars, problems diag.List, isSecret bool) {
	name, fingerprint, text := file.String(), "", ""
	if l.File != nil {
		if own, ownFingerprint, lies := l.File(file); lies {
			name, fingerprint, isSecret = own, ownFingerprint, true
		}
	}
	source, err := file.Read()
	if err == nil {
		text = source.Text
	}
	pos := diag.Pos{Source: &diag.Source{Name: file.String()}, Line: 1, Column: 1}
	if vault.Is(text) {
		fingerprint, isSecret = vault.Fingerprint(text), true
	}
	// A review reads a private file that is there, for its names, and withholds each value.
	isPrivate := !isSecret && file.IsPrivate()
	switch {
	case l.Redact && (isSecret || isPrivate && !file.IsFile()):
		warning := diag.Warnf("sealed-variables", pos, "these variables are not read, so a name that nothing else defines is taken for one of them").
			WithHint(`a variable that they override shows its weaker value: to see it, write name: "{{ vault_name }}" in a plain file`)
		return l.Seal(value.Secret(name, fingerprint), name, pos), diag.List{warning}, true
	case !isSecret && !isPrivate || err != nil:
		return nil, nil, false
	case vault.Is(text):
		var problem *diag.Diagnostic
		text, problem = l.Keyring.Open(text, "this file", pos)
		if problem != nil {
			// What it would define must not be reported as undefined too.
			return l.Seal(value.Secret(name, fingerprint), name, pos), diag.List{problem}, true
		}
	}
	node, problems := Parse(&diag.Source{Name: file.String(), Text: text, Secret: true})
	vars, more := VarsIn(node)
	problems = append(problems, more...)
	for i, problem := range problems {
		problems[i] = problem.Concealed(name)
	}
	return vars, problems, true
}
