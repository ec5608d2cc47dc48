package ir

// Secret stands for a value that depends on a secret which is not at hand, or
// which review must not show. Only a redacted program has one.
type Secret struct {
	Of Type
	// Name is as in Task.Secrets.
	Name string
	// Fingerprint changes when the value may have. It comes from ciphertext or
	// from public data, never from the secret.
	Fingerprint string
}

// Type implements Expr.
func (s *Secret) Type() Type  { return s.Of }
func (*Secret) parts() []Expr { return nil }
