package ir

import "github.com/rolec/rolec/compiler/diag"

// Declaration is a secret that a role asks to have made.
type Declaration struct {
	Pos  diag.Pos
	Kind SecretKind
	// Name is its path below secrets/, without an extension. A password may be
	// anywhere, so its path starts at the folder of rolec.lock, or is absolute.
	Name string
	// PlayDir is the absolute folder in which the play looks for secrets/.
	PlayDir string
	// Withheld says that the rest depends on a secret that is not at hand.
	Withheld bool

	// RSA asks for an RSA key in place of an ECDSA one.
	RSA         bool
	Certificate CertificateSpec
	Token       TokenSpec
	Password    PasswordSpec
	Rotation    RotationSpec
}

// RotationSpec is what a role says about rotating a secret, in words for the user.
type RotationSpec struct {
	Pos diag.Pos
	// Refused, if set, is why it cannot be rotated.
	Refused string
	// BeforeIssuing and BeforeDropping have a line for each thing to do before the second step, and the third.
	BeforeIssuing, BeforeDropping string
}

// SecretKind is what a Declaration asks for. It is spelled as in meta/rolec.yml.
type SecretKind string

// The kinds of secret.
const (
	SecretCA          SecretKind = "ca"
	SecretCertificate SecretKind = "certificate"
	SecretKeyPair     SecretKind = "key_pair"
	SecretToken       SecretKind = "token"
	SecretPassword    SecretKind = "password"
)

// CertificateSpec describes a certificate. A CA has only a subject and days.
type CertificateSpec struct {
	CommonName string
	// Organizations and SANs are sorted, and hold nothing twice.
	Organizations, SANs []string
	Days                int
	// Issuer is the name of a CA.
	Issuer         string
	Server, Client bool
	// Cluster and URL, if set, are those of a kubeconfig for the certificate.
	Cluster, URL string
}

// TokenSpec describes random bytes that are written as text.
type TokenSpec struct {
	Format TokenFormat
	Bytes  int
}

// TokenFormat is how a token is written.
type TokenFormat string

// The formats of a token. A bootstrap token is kubeadm's, and has one size.
const (
	TokenHex       TokenFormat = "hex"
	TokenBase64    TokenFormat = "base64"
	TokenBootstrap TokenFormat = "bootstrap"
)

// PasswordSpec describes a file of Ansible's password lookup.
type PasswordSpec struct {
	Length   int
	Alphabet string
	// Preset, if set, is the password that a seed has decided.
	Preset string
	// SaltLength, if not zero, asks for a salt to be kept with the password, and with it any Ident.
	SaltLength int
	Ident      string
}
