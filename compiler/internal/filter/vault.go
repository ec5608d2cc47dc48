package filter

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var vaultID = optional("vault_id", value.String("filter_default"))

// The format is the one that the manual of Ansible Vault describes.
var vaultFilters = table{
	"vault":   {Params: params{required("secret"), optional("salt", none), vaultID}, Run: onString(vault)},
	"unvault": {Params: params{required("secret"), vaultID}, Run: onString(unvault)},
}

const (
	vaultMark       = "$ANSIBLE_VAULT"
	vaultIterations = 10000
	vaultLineLength = 80
)

// vaultKeys are what one secret and one salt give.
type vaultKeys struct {
	stream cipher.Stream
	signer []byte
}

func newVaultKeys(c *jinja.Call, salt []byte) (vaultKeys, error) {
	if err := c.Spend(0, 10*vaultIterations); err != nil {
		return vaultKeys{}, err
	}
	keys, err := pbkdf2.Key(sha256.New, c.String("secret"), salt, vaultIterations, 64+aes.BlockSize)
	if err != nil {
		return vaultKeys{}, err
	}
	block, err := aes.NewCipher(keys[:32])
	if err != nil {
		return vaultKeys{}, err
	}
	return vaultKeys{cipher.NewCTR(block, keys[64:]), keys[32:64]}, nil
}

func (k vaultKeys) sign(ciphertext []byte) []byte {
	mac := hmac.New(sha256.New, k.signer)
	mac.Write(ciphertext)
	return mac.Sum(nil)
}

func vault(c *jinja.Call, text string) (value.Value, error) {
	if !c.Bool("salt") {
		return nil, value.Refuse("vault with no salt would give other output on every build").WithHint("give it a salt that stays the same")
	}
	salt := []byte(c.String("salt"))
	keys, err := newVaultKeys(c, salt)
	if err != nil {
		return nil, err
	}
	padding := aes.BlockSize - len(text)%aes.BlockSize
	data := append([]byte(text), slices.Repeat([]byte{byte(padding)}, padding)...)
	keys.stream.XORKeyStream(data, data)
	out := []byte(vaultMark + ";1.1;AES256\n")
	if id := c.String("vault_id"); id != "" && id != "default" {
		out = []byte(vaultMark + ";1.2;AES256;" + id + "\n")
	}
	for line := range slices.Chunk(hex.AppendEncode(nil, fmt.Appendf(nil, "%x\n%x\n%x", salt, keys.sign(data), data)), vaultLineLength) {
		out = append(append(out, line...), '\n')
	}
	return value.String(out), nil
}

func unvault(c *jinja.Call, text string) (value.Value, error) {
	if !strings.HasPrefix(text, vaultMark) {
		return c.Operand, nil
	}
	// Damage shows in the signature, so the steps before it need no errors of their own.
	_, body, _ := strings.Cut(text, "\n")
	envelope, _ := hex.DecodeString(strings.Join(strings.Fields(body), ""))
	var fields [3][]byte
	for i, field := range strings.SplitN(string(envelope), "\n", len(fields)) {
		fields[i], _ = hex.DecodeString(field)
	}
	salt, signature, data := fields[0], fields[1], fields[2]
	keys, err := newVaultKeys(c, salt)
	if err != nil {
		return nil, err
	}
	genuine := hmac.Equal(signature, keys.sign(data))
	keys.stream.XORKeyStream(data, data)
	if !genuine || len(data) == 0 || int(data[len(data)-1]) > len(data) {
		return nil, value.Raise("the vault cannot be opened: the secret is wrong, or the text is damaged")
	}
	return value.String(data[:len(data)-int(data[len(data)-1])]), nil
}
