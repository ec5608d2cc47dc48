package filter

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/blowfish" //nolint:staticcheck // Package bcrypt takes no salt, so bcrypt is built on this.

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// A cost is the logarithm of the rounds. maxBcryptCost keeps one hash within some seconds.
const (
	leastBcryptCost = 4
	bcryptCost      = 12
	maxBcryptCost   = 16
	mostBcryptCost  = 31
)

// BcryptIdents starts with the default.
var BcryptIdents = []string{"2b", "2", "2a", "2y"}

// bcryptHash is password_hash for this scheme.
func bcryptHash(c *jinja.Call, password, salt string) (value.Value, error) {
	cost, ident, size := bcryptCost, BcryptIdents[0], SaltLengths[Bcrypt]
	if c.Bool("rounds") {
		cost = c.Int("rounds")
	}
	if c.Bool("ident") {
		ident = strings.Trim(c.String("ident"), "$")
	}
	switch {
	case len(salt) != size || strings.Trim(salt, alphanumerics+"./") != "" || c.Bool("salt_size") && c.Int("salt_size") != size:
		return nil, value.Raise("the salt of bcrypt must be %d letters, digits, dots and slashes", size)
	case !slices.Contains(BcryptIdents, ident):
		return nil, value.Raise("bcrypt has no ident %q", ident).WithHint("write one of: %s", strings.Join(BcryptIdents, ", "))
	case cost < leastBcryptCost || cost > mostBcryptCost:
		return nil, value.Raise("the rounds of bcrypt must be from %d to %d", leastBcryptCost, mostBcryptCost)
	case cost > maxBcryptCost:
		return nil, value.Refuse("more than %d rounds of bcrypt are not supported", maxBcryptCost).WithHint("make the hash beforehand and put it in a variable")
	}
	if err := c.Spend(0, maxRounds>>(maxBcryptCost-cost)); err != nil {
		return nil, err
	}
	hash, err := bcrypt(password, salt, ident, cost)
	return value.String(hash), err
}

var bcryptBase64 = base64.NewEncoding("./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789").WithPadding(base64.NoPadding)

// bcrypt follows Provos and Mazières, "A Future-Adaptable Password Scheme".
func bcrypt(password, encodedSalt, ident string, cost int) (string, error) {
	salt, err := bcryptBase64.DecodeString(encodedSalt)
	if err != nil {
		return "", err
	}
	key := []byte(password)
	if ident != "2" || password == "" { // The first version left out the NUL.
		key = append(key, 0)
	}
	cipher, err := blowfish.NewSaltedCipher(key, salt)
	if err != nil {
		return "", err
	}
	for range 1 << cost {
		blowfish.ExpandKey(key, cipher)
		blowfish.ExpandKey(salt, cipher)
	}
	text := []byte("OrpheanBeholderScryDoubt")
	for at := 0; at < len(text); at += blowfish.BlockSize {
		for range 64 {
			cipher.Encrypt(text[at:], text[at:])
		}
	}
	return fmt.Sprintf("$%s$%02d$%s%s", ident, cost, bcryptBase64.EncodeToString(salt), bcryptBase64.EncodeToString(text[:len(text)-1])), nil
}
