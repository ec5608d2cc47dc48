package filter

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
)

// This file lends the password lookup the filters' generator and hashes.

// SeededText returns the characters that Python's random.Random(seed) draws from an alphabet.
func SeededText(seed, alphabet string, length int) (string, error) {
	source, err := newTwister(value.String(seed))
	if err != nil {
		return "", err
	}
	characters, text := []rune(alphabet), make([]rune, length)
	for i := range text {
		text[i] = characters[source.below(uint64(len(characters)))]
	}
	return string(text), nil
}

// Bcrypt is the one scheme that has an ident.
const Bcrypt = "bcrypt"

// SaltLengths maps the schemes that Crypt knows, by passlib's names, to the length of a new salt.
var SaltLengths = map[string]int{"md5_crypt": 8, "sha256_crypt": 16, "sha512_crypt": 16, Bcrypt: 22}

// Crypt hashes a password with passlib's default cost.
func Crypt(scheme, password, salt, ident string) (string, error) {
	size := SaltLengths[scheme]
	switch {
	case len(salt) > size || scheme == Bcrypt && len(salt) < size || strings.Trim(salt, alphanumerics+"./") != "":
		return "", value.Raise("the salt that is kept with this password does not suit %s", scheme).WithHint(`remove " salt=" and what follows it from the file`)
	case strings.Contains(password, "\x00") || len(password) > maxPassword:
		return "", value.Refuse("a password with a NUL, or of more than %d bytes, cannot be hashed", maxPassword).WithHint("choose another")
	case scheme == Bcrypt:
		return bcrypt(password, salt, ident, bcryptCost)
	}
	format := passwordSchemes[strings.TrimSuffix(scheme, "_crypt")]
	if format.rounds != 0 {
		salt = fmt.Sprintf("rounds=%d$%s", format.rounds, salt)
	}
	return format.crypter().Generate([]byte(password), []byte(format.prefix+salt))
}
