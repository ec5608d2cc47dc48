package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/declare"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// This file has the places that keep secrets. Those that are written in the project are in credential.go.

// Redacts implements lookup.Context.
func (l *lowerer) Redacts() bool { return l.Redact }

// Withhold implements lookup.Context.
func (l *lowerer) Withhold(name, fingerprint string) value.Value {
	l.mark(marks.OfWithheld(name, fingerprint))
	return value.Secret(name, fingerprint)
}

func (s *scope) secretBehind(file project.Path) (declare.File, bool) {
	return s.secrets.File(file, s.play.Dir)
}

func (s *scope) isPromised(file project.Path) bool {
	secret, _ := s.secretBehind(file)
	return secret.Promised
}

// Content implements module.Context and lookup.Context.
func (s *scope) Content(file project.Path, decrypt bool) (value.Value, error) {
	if s.isMadeLive(file) {
		s.noteUse(file, controller.Read)
		return s.liveContent(file, decrypt)
	}
	source, withheld, err := s.open(file, decrypt)
	if source == nil {
		return withheld, err
	}
	if text := value.String(source.Text); source.Secret {
		return text, nil
	} else if spans := s.spans.Get(source, func() []secrecy.Span { return secrecy.Find(source.Text) }); spans != nil {
		return s.hideSpans(text, spans), nil
	}
	return value.String(source.Text), nil
}

// open returns a file's text, or else what stands for it, or else an error.
func (s *scope) open(file project.Path, decrypt bool) (*diag.Source, value.Value, error) {
	s.noteUse(file, controller.Read)
	if s.isMadeLive(file) {
		return nil, nil, s.madeTooLate(file)
	} else if unknown := s.unprepared(file); unknown != nil {
		return nil, unknown, nil
	}
	secret, isSecret := s.secretBehind(file)
	if !isSecret && file.IsPrivate() {
		secret, isSecret = s.privateFile(file), true
	}
	if isSecret && (s.Redact || secret.Promised && !file.IsFile()) {
		return nil, s.Withhold(secret.Name, secret.Fingerprint), nil
	}
	source, err := file.Read()
	if err != nil {
		return nil, nil, err
	}
	text, encrypted := source.Text, decrypt && vault.Is(source.Text)
	if !isSecret && !encrypted {
		return source, nil, nil
	} else if !isSecret {
		secret.Name = file.String()
	}
	if s.Redact {
		return nil, s.Withhold(secret.Name, vault.Fingerprint(text)), nil
	}
	s.Mark(secret.Name)
	if encrypted {
		var problem *diag.Diagnostic
		text, problem = s.Library.YAML.Keyring.Open(text, file.String(), diag.Pos{})
		if problem != nil {
			return nil, nil, problem
		}
	}
	return &diag.Source{Name: source.Name, Text: text, Secret: true}, nil, nil
}

// privateFile describes a file that readers do not have. Its name is the same on any machine, and if it is missing.
func (s *scope) privateFile(file project.Path) declare.File {
	secret := declare.File{Name: "file " + file.Base()}
	if !s.Redact && s.read.Any() { // Its name may come from a secret.
		secret.Name = "a private file"
	} else if s.Key != nil && !s.SkipsPrivate {
		if source, err := file.Read(); err == nil {
			secret.Fingerprint = s.Key.Fingerprint(source.Text)
		}
	}
	return secret
}

// fromSecretFile evaluates a part of a file of variables that is a secret.
func (s *scope) fromSecretFile(node *yaml.Node) value.Value {
	if value.IsSecret(node.Value) {
		fingerprint := fingerprintOf(node.Value)
		if s.Key != nil && node.Beside != nil && node.Beside.Len() > 0 {
			return s.Withhold(node.Secret, fingerprint+" "+s.Key.Fingerprint(value.Fingerprint("", node.Beside)))
		}
		s.Withhold(node.Secret, fingerprint)
		return node.Value
	}
	s.mark(marks.Of(node.Secret))
	if !s.Redact || settings.IsChoice(node.Secret) {
		return s.evaluatePlain(node)
	}
	// Of these, a review has read only the private files.
	var v value.Value
	s.tracking(func() {
		v = s.evaluatePlain(node)
		if err := value.Fault(v); err != nil {
			v = faulty(node.Pos, s.concealed(node.Secret, err))
		}
		v = s.hide(node.Secret, v)
	})
	return v
}

func fingerprintOf(withheld value.Value) string {
	return withheld.(value.Data).Expr.(*ir.Secret).Fingerprint
}

// decrypted returns the value of a !vault scalar, which is text and no template.
func (s *scope) decrypted(node *yaml.Node) value.Value {
	if s.Redact {
		return s.Withhold(node.Secret, vault.Fingerprint(node.Raw))
	}
	s.Mark(node.Secret)
	text, problem := s.Library.YAML.Keyring.Open(strings.TrimSpace(node.Raw), "this value", node.Pos)
	if problem != nil {
		return faulty(node.Pos, problem)
	}
	return value.String(text)
}

// vaultsIn lists the fingerprints of the !vault scalars in a value.
func vaultsIn(node *yaml.Node) []string {
	var found []string
	if node.Encrypted {
		found = append(found, vault.Fingerprint(node.Raw))
	}
	for _, part := range partsOf(node) {
		found = append(found, vaultsIn(part)...)
	}
	return found
}

func partsOf(node *yaml.Node) []*yaml.Node {
	parts := slices.Clone(node.Items)
	for _, pair := range node.Pairs {
		parts = append(parts, pair.Key, pair.Value)
	}
	return parts
}

// Sealed implements templar.Scope. Facts and settings are not looked for in a sealed file.
func (s *scope) Sealed(name string) value.Value {
	isFact := strings.HasPrefix(name, facts.Prefix) && !strings.Contains(name, "pass")
	files := s.sealedFiles()
	if len(files) == 0 || isFact || strings.HasPrefix(name, "rolec_") {
		return nil
	}
	return s.Withhold(name, fingerprintOf(files.AsSecret(name, diag.Pos{}).Value)).(value.Data).Doubted()
}

// variableOrSealed is Variable, with the names that a sealed file may define.
func (s *scope) variableOrSealed(name string) (value.Value, bool) {
	v, set := s.Variable(name)
	if !set {
		v = s.Sealed(name)
	}
	return v, v != nil
}

// sealedFiles returns the files of variables that the scope would see, had they been opened.
func (s *scope) sealedFiles() yaml.Vars {
	keys := s.Library.YAML.SealedKeys()
	if keys == nil {
		return nil
	}
	files := yaml.Vars{}
	for _, candidate := range vars.Layers(s) {
		for _, key := range keys {
			if node := candidate.Nodes[key]; node != nil {
				files[key] = node
			}
		}
	}
	// The keys of other hosts may be loaded or not, so asking for them would not be repeatable.
	for _, key := range keys {
		for _, set := range s.store.Bindings(vars.Slot{Level: vars.Included, Name: key}) {
			files[key] = set.Node
		}
	}
	return files
}

// noteSealed keeps the sealed files among some variables, for the play to list.
func (l *lowerer) noteSealed(vars yaml.Vars) {
	for _, key := range l.Library.YAML.SealedKeys() {
		if node := vars[key]; node != nil {
			l.play.sealed[key] = node
		}
	}
}

func sortedNodes(vars yaml.Vars) []*yaml.Node {
	return lists.Map(slices.Sorted(maps.Keys(vars)), func(key string) *yaml.Node { return vars[key] })
}
