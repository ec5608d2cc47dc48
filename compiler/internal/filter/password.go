package filter

import (
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/blowfish" //nolint:staticcheck // Package bcrypt takes no salt, so bcrypt is built on this.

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
		return bcrypt(password, salt, ident)
	}
	format := passwordSchemes[strings.TrimSuffix(scheme, "_crypt")]
	if format.rounds != 0 {
		salt = fmt.Sprintf("rounds=%d$%s", format.rounds, salt)
	}
	return format.crypter().Generate([]byte(password), []byte(format.prefix+salt))
}

const bcryptCost = 12

var bcryptBase64 = base64.NewEncoding("./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789").WithPadding(base64.NoPadding)

// bcrypt follows Provos and Mazières, "A Future-Adaptable Password Scheme".
func bcrypt(password, encodedSalt, ident string) (string, error) {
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
	for range 1 << bcryptCost {
		blowfish.ExpandKey(key, cipher)
		blowfish.ExpandKey(salt, cipher)
	}
	text := []byte("OrpheanBeholderScryDoubt")
	for at := 0; at < len(text); at += blowfish.BlockSize {
		for range 64 {
			cipher.Encrypt(text[at:], text[at:])
		}
	}
	return fmt.Sprintf("$%s$%d$%s%s", ident, bcryptCost, bcryptBase64.EncodeToString(salt), bcryptBase64.EncodeToString(text[:len(text)-1])), nil
}
