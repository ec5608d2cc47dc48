package secrets

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

var bootstrapToken = regexp.MustCompile(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)

// randomText returns characters that are drawn evenly from an alphabet.
func randomText(alphabet string, length int) string {
	characters, text := []rune(alphabet), make([]rune, length)
	for i := range text {
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(characters)))) // The system's source never fails.
		text[i] = characters[n.Int64()]
	}
	return string(text)
}

func newToken(spec ir.TokenSpec) string {
	if spec.Format == ir.TokenBootstrap {
		const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
		return randomText(alphabet, 6) + "." + randomText(alphabet, 16)
	}
	raw := make([]byte, spec.Bytes)
	rand.Read(raw)
	if spec.Format == ir.TokenBase64 {
		return base64.StdEncoding.EncodeToString(raw)
	}
	return hex.EncodeToString(raw)
}

// token makes a token, or checks one. Any text will do for a hex token, which
// nothing decodes, so that users can supply their own.
func (r *run) token(d ir.Declaration, fresh bool) error {
	file := fileOf(d.Name, "")
	if fresh {
		r.stage(file, []byte(newToken(d.Token)+"\n"))
	}
	content, err := r.read(file)
	if err != nil {
		return err
	}
	token, flaw := strings.TrimSpace(string(content)), ""
	decoded, err := base64.StdEncoding.DecodeString(token)
	switch {
	case token == "":
		flaw = "is empty"
	case strings.HasPrefix(token, "$ANSIBLE_VAULT;"):
		return nil // The compiler opens it.
	case d.Token.Format == ir.TokenBootstrap && !bootstrapToken.MatchString(token):
		flaw = "is not a bootstrap token: 6 small letters or digits, a dot, and 16 more"
	case d.Token.Format == ir.TokenBase64 && (err != nil || len(decoded) != d.Token.Bytes):
		flaw = "is not " + wording.Count(d.Token.Bytes, "byte") + " in base64"
	default:
		return nil
	}
	return diag.Errorf(d.Pos, "%s %s", r.show(file), flaw).WithHint("correct it, or replace it with: rolec secrets rotate %s", d.Name)
}
