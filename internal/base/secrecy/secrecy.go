// Package secrecy is the rule for what is a secret. These are, with all that derives from them:
//
//	by where it lies
//	  a vault, secrets/ and every lookup('password')
//	  the environment
//	  a file that a reader of the repository does not have    project.Path.IsPrivate
//	by what the playbook says of it
//	  what a no_log task holds or sets                         its module has the exceptions
//	  a file's content under "diff: false"
//	  a variable that a role declares no_log
//	by its name
//	  a variable, key, header or option, such as db_password   IsCredential, CouldBeCredential
//	by its looks
//	  a private key, a URL's password, an authorization        Find
//
// The compiler applies the rule once, where a value is read (lower/secret.go and
// lower/hide.go). A real build marks what reads a secret. A review gets a
// placeholder in its place, so a redacted program holds no secret, and no
// command has anything to remove from what it prints.
package secrecy

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
)

// The names of the secrets that have none of their own.
const (
	NoLog         = "no_log"
	NoDiff        = "diff: false"
	PrivateKey    = "private key"
	URLCredential = "URL password"
	Authorization = "authorization"
)

// A Key gives fingerprints to the secrets that have no public one, so that the two
// sides of a diff can be compared. It is never stored or shown, and so no guess can
// be tried against them. The nil Key gives none.
type Key []byte

// KeyedMark starts a fingerprint that depends on a Key.
const KeyedMark = "~"

// NewKey returns a random Key.
func NewKey() Key { return Key(rand.Text()) }

// Fingerprint returns that of a text.
func (k Key) Fingerprint(text string) string {
	if k == nil {
		return ""
	}
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(text))
	return fmt.Sprintf("%s%.6x", KeyedMark, mac.Sum(nil))
}
