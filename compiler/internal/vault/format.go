// Package vault reads and writes the format of Ansible Vault, versions 1.1 and
// 1.2, as the manual of ansible-vault describes it.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	mark       = "$ANSIBLE_VAULT"
	lineLength = 80
	// Iterations is the cost of trying one password.
	Iterations = 10000
)

// The reasons why a vault stays shut.
var (
	ErrPassword = errors.New("the password is wrong, or the text was changed")
	ErrDamaged  = errors.New("its text is damaged")
	ErrFormat   = errors.New("it is not in format 1.1 or 1.2 with AES256")
)

// Is reports whether Ansible takes text for a vault.
func Is(text string) bool { return strings.HasPrefix(text, mark) }

// Fingerprint identifies a vault by its ciphertext.
func Fingerprint(text string) string {
	digest := sha256.Sum256([]byte(strings.Join(strings.Fields(text), "")))
	return hex.EncodeToString(digest[:6])
}

// Envelope is a vault, taken apart.
type Envelope struct {
	// ID is the label of its password. Format 1.1 has none.
	ID                    string
	salt, signature, data []byte
}

// Parse takes a vault apart.
func Parse(text string) (Envelope, error) {
	head, body, _ := strings.Cut(text, "\n")
	header := strings.Split(strings.TrimSpace(head), ";")
	if len(header) < 3 || header[0] != mark || header[1] != "1.1" && header[1] != "1.2" || header[2] != "AES256" {
		return Envelope{}, ErrFormat
	}
	envelope := Envelope{ID: strings.Join(header[3:], ";")}
	decoded, err := hex.DecodeString(strings.Join(strings.Fields(body), ""))
	fields := strings.Split(string(decoded), "\n")
	if err != nil || len(fields) != 3 {
		return envelope, ErrDamaged
	}
	for i, field := range []*[]byte{&envelope.salt, &envelope.signature, &envelope.data} {
		*field, err = hex.DecodeString(fields[i])
		if err != nil {
			return envelope, ErrDamaged
		}
	}
	if len(envelope.data) == 0 || len(envelope.data)%aes.BlockSize != 0 {
		return envelope, ErrDamaged
	}
	return envelope, nil
}

// Open returns what the vault holds.
func (e Envelope) Open(password string) (string, error) {
	derived, err := derive(password, e.salt)
	if err != nil {
		return "", err
	}
	return e.openWith(derived)
}

// openWith is Open, given what derive makes of the password.
func (e Envelope) openWith(derived []byte) (string, error) {
	keys, err := newKeys(derived)
	if err != nil {
		return "", err
	} else if !hmac.Equal(e.signature, keys.sign(e.data)) {
		return "", ErrPassword
	}
	plain := make([]byte, len(e.data))
	keys.stream.XORKeyStream(plain, e.data)
	padding := int(plain[len(plain)-1])
	if padding == 0 || padding > aes.BlockSize {
		return "", ErrDamaged
	}
	return string(plain[:len(plain)-padding]), nil
}

// Seal returns a vault that holds text. An id makes it format 1.2.
func Seal(text, password, id string, salt []byte) (string, error) {
	derived, err := derive(password, salt)
	if err != nil {
		return "", err
	}
	keys, err := newKeys(derived)
	if err != nil {
		return "", err
	}
	padding := aes.BlockSize - len(text)%aes.BlockSize
	data := append([]byte(text), slices.Repeat([]byte{byte(padding)}, padding)...)
	keys.stream.XORKeyStream(data, data)

	out := []byte(mark + ";1.1;AES256\n")
	if id != "" && id != "default" {
		out = []byte(mark + ";1.2;AES256;" + id + "\n")
	}
	for line := range slices.Chunk(hex.AppendEncode(nil, fmt.Appendf(nil, "%x\n%x\n%x", salt, keys.sign(data), data)), lineLength) {
		out = append(append(out, line...), '\n')
	}
	return string(out), nil
}

// keys are what one password and one salt give.
type keys struct {
	stream cipher.Stream
	signer []byte
}

const derivedSize = 64 + aes.BlockSize

// derive returns the bytes of the keys. They lead back to the password no faster than the vault itself.
func derive(password string, salt []byte) ([]byte, error) {
	return pbkdf2.Key(sha256.New, password, salt, Iterations, derivedSize)
}

func newKeys(derived []byte) (keys, error) {
	if len(derived) != derivedSize {
		return keys{}, ErrPassword
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return keys{}, err
	}
	return keys{cipher.NewCTR(block, derived[64:]), derived[32:64]}, nil
}

func (k keys) sign(ciphertext []byte) []byte {
	mac := hmac.New(sha256.New, k.signer)
	mac.Write(ciphertext)
	return mac.Sum(nil)
}
