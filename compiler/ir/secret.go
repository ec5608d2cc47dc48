package ir

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
)

// Secret stands for a value that depends on a secret which is not at hand, or
// which review must not show. Only a redacted program has one.
type Secret struct {
	Of Type
	// Name is as in Task.Secrets. Commas part several.
	Name string
	// Fingerprint changes when the value may have. It comes from ciphertext or
	// from public data, never from the secret.
	Fingerprint string
}

// Type implements Expr.
func (s *Secret) Type() Type  { return s.Of }
func (*Secret) parts() []Expr { return nil }

// String returns the placeholder that output shows: <secret NAME FINGERPRINT>.
func (s *Secret) String() string {
	return "<secret " + strings.TrimSpace(s.Name+" "+s.Fingerprint) + ">"
}

// Withheld stands for steps or variables that cannot be told without a secret.
// Only a redacted program has one.
type Withheld struct {
	// Secret names the secret. Its fingerprint changes when the steps may have.
	Secret Expr
}

// Footprint implements Action. A redacted program never runs.
func (*Withheld) Footprint() Footprint         { return Footprint{} }
func (w *Withheld) operands(v *operandVisitor) { v.in(&w.Secret) }

// IsSecret reports whether e would be known if its secrets were.
func IsSecret(e Expr) bool {
	found := false
	return AllParts(e, func(part Expr) bool {
		switch part := part.(type) {
		case *Secret:
			found = true
		case *Apply:
			return part.Op != OpChecking && part.Op != OpExpand && part.Op != OpExpandEach
		case *Identity, *OpenGroup, *NewAnswer:
			return false
		}
		return true
	}) && found && len(Reads(e)) == 0
}

// SecretsAt returns the secrets of the tasks and snippets that a diagnostic points at.
func (p *Program) SecretsAt(d *diag.Diagnostic) []string {
	var secrets []string
	add := func(pos diag.Pos, more []string) {
		if pos == d.Pos || slices.ContainsFunc(d.Notes, func(note diag.Note) bool { return note.Pos == pos }) {
			secrets = append(secrets, more...)
		}
	}
	p.Walk(func(step Step) bool {
		task, isTask := step.(*Task)
		if isTask {
			add(task.Origin.Pos, task.Secrets)
		}
		return !isTask
	})
	for _, snippet := range slices.Concat(p.Butane, p.CloudConfig) {
		add(snippet.Pos, snippet.Secrets)
	}
	if p.NetworkConfig != nil {
		add(p.NetworkConfig.Pos, p.NetworkConfig.Secrets)
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

// Conceal returns a diagnostic about the program as it may be shown.
func (p *Program) Conceal(d *diag.Diagnostic) *diag.Diagnostic {
	return d.Concealed(p.SecretsAt(d)...)
}
