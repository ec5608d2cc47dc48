// Package secrecy is the rule for what is a secret. These are, with all that derives from them:
//
//	by where it lies
//	  a vault, secrets/ and every lookup('password')
//	  the environment
//	  a file that a reader of the repository does not have    project.Path.IsPrivate
//	by what the playbook says of it
//	  what a no_log task holds or sets                         ShowsUnderNoLog has the exceptions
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
	"slices"
	"strings"
)

// The names of the secrets that have none of their own.
const (
	NoLog         = "no_log"
	NoDiff        = "diff: false"
	PrivateKey    = "private key"
	URLCredential = "URL password"
	Authorization = "authorization"
)

var (
	// plainOptions say where and how a task acts, and never with what.
	plainOptions = strings.Fields(`dest path state mode owner group directory_mode seuser serole setype selevel attributes
		method body_format status_code timeout follow_redirects vtype update_password scope uid gid
		newline_sequence output_encoding variable_start_string variable_end_string block_start_string block_end_string
		comment_start_string comment_end_string`)
	// subjectOptions name a module's file in the project, its unit, or its hosts and groups.
	subjectOptions = map[string][]string{
		"copy": {"src"}, "template": {"src"}, "systemd": {"name"}, "systemd_service": {"name"}, "service": {"name"},
		"group_by": {"key", "parents"}, "add_host": {"name", "hostname", "host", "groups", "groupname", "group"},
	}
)

// ShowsUnderNoLog reports whether an option of a no_log task is no secret. A review needs
// these to say which file changes, and what restarts.
func ShowsUnderNoLog(module, option string) bool {
	setsVariables := module == "set_fact" || module == "add_host"
	return module == "include_vars" || !setsVariables && slices.Contains(plainOptions, option) || slices.Contains(subjectOptions[module], option)
}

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
