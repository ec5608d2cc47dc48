package module

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

func init() {
	register(&Module{
		Name: "apt_key", Options: options("id url file data keyserver keyring state validate_certs"),
		Unsupported: []string{"before", "after", "id", "fp", "key_id", "short_id"},
		Lower:       lowerAptKey,
	})
}

func lowerAptKey(c *Call) {
	c.needManager(platform.Apt)
	c.Exclusive("url", "file", "data", "keyserver")
	key := &ir.SigningKey{
		Manager: ir.Apt, From: c.Path("file"), Content: c.Text("data"), Keyserver: c.Text("keyserver"), Keyring: c.Path("keyring"),
		Transfer: ir.Transfer{Insecure: !c.Bool("validate_certs", true)}, Absent: c.absent(),
	}
	if c.Has("url") {
		key.From = c.downloadURL("url")
	}
	id := c.textOr("id", "")
	if text, known := ir.Known(id); !known {
		key.ID = ir.OpReplace.Of(ir.OpUpper.Of(id), ir.Text("0X"), ir.Text(""))
	} else if text != "" {
		key.ID = c.keyDigits("id", text)
	} else if cmp.Or(key.From, key.Content) == nil {
		c.Reject("id", "apt_key does not say which key", `add "id:", "url:", "file:" or "data:"`)
	}
	c.Emit(key)
}

var keyID = regexp.MustCompile(`^(?:0X)?([0-9A-F]{8}|[0-9A-F]{16,})$`)

// keyDigits spells the ID or fingerprint of a key as gpg does.
func (c *Call) keyDigits(option, text string) ir.Expr {
	match := keyID.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, " ", "")))
	if match == nil {
		c.Report(option, value.Raise("%q does not identify a key", text).WithHint("give 8, 16 or 40 hexadecimal digits, in quotes"))
		return ir.Text("")
	}
	return ir.Text(match[1])
}
