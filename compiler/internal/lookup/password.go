package lookup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// unstored is the path of a password that is kept nowhere, and unstoredName its name as a secret.
const unstored, unstoredName = "/dev/null", "seeded password"

// readPassword reads a password's file, and declares it, so that a build makes
// one that is missing. Until then the password is withheld.
func readPassword(r request, term string) (value.Value, error) {
	if value.HoldsSecret(r.options) {
		return value.Derive("password "+term, r.options), nil
	}
	wanted, err := r.passwordRequest(term)
	if err != nil {
		return nil, err
	} else if wanted.path == unstored {
		return r.unstoredPassword(wanted)
	}
	file, err := r.DeclarePassword(wanted.path, wanted.PasswordSpec, r.pos)
	if err != nil {
		return nil, err
	}
	content, err := r.Content(file, false)
	if err != nil {
		return nil, err
	} else if value.IsSecret(content) && wanted.scheme == "" {
		return content, nil
	} else if value.IsSecret(content) {
		return value.Derive(wanted.scheme+wanted.ident, content), nil
	}
	stored := secrets.ParsePassword(string(content.(value.String)))
	switch {
	case strings.HasPrefix(stored.Password, "$ANSIBLE_VAULT;"):
		return nil, value.Refuse("%s is encrypted, and Ansible would take its ciphertext for the password", file).WithHint("read it with lookup('file', ...)")
	case wanted.ident != "" && stored.Ident != "" && wanted.ident != stored.Ident:
		return nil, value.Raise("the ident %s is not the one that is kept in %s", wanted.ident, file).WithHint("remove the option, or the ident in the file")
	case wanted.scheme == "":
		return value.String(stored.Password), nil
	case stored.Salt == "":
		return r.Withhold(file.String(), ""), nil
	}
	stored.Ident = cmp.Or(stored.Ident, wanted.Ident)
	if wanted.scheme == filter.Bcrypt && !slices.Contains(filter.BcryptIdents, stored.Ident) {
		return nil, value.Raise("the ident that is kept in %s is none of bcrypt's", file).WithHint("write one of: %s", strings.Join(filter.BcryptIdents, ", "))
	}
	hash, err := hashes.Get(hashRequest{wanted.scheme, stored}, func() (string, error) {
		return filter.Crypt(wanted.scheme, stored.Password, stored.Salt, stored.Ident)
	})
	return value.String(hash), err
}

func (r request) unstoredPassword(wanted passwordRequest) (value.Value, error) {
	switch {
	case !wanted.seeded:
		return nil, value.Refuse("a password that is kept in /dev/null would differ on every build").
			WithHint("give it a file, such as secrets/NAME, or a seed")
	case wanted.scheme != "":
		return nil, value.Refuse("the salt of a password that is kept in /dev/null would differ on every build").
			WithHint("give it a file, such as secrets/NAME, or use password_hash with a salt")
	case r.Redacts():
		// A seed that was not withheld is in the source, so this tells no more than that does.
		return r.Withhold(unstoredName, value.Fingerprint("password", value.String(wanted.Preset))), nil
	}
	r.Mark(unstoredName)
	return value.String(wanted.Preset), nil
}

// hashes keeps each hash, which is slow by design, for the next host or task.
var hashes memo.Map[hashRequest, string, error]

type hashRequest struct {
	scheme string
	secrets.PasswordFile
}

func schemeNames() []string { return slices.Sorted(maps.Keys(filter.SaltLengths)) }
