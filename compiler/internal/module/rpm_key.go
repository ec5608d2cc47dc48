package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "rpm_key", Options: options("key state fingerprint validate_certs"), Lower: lowerRPMKey})
}

func lowerRPMKey(c *Call) {
	c.Require("key")
	key := &ir.SigningKey{
		Manager: ir.Dnf, From: c.textOr("key", ""), Transfer: ir.Transfer{Insecure: !c.Bool("validate_certs", true)}, Absent: c.absent(),
	}
	if text, _ := ir.Known(key.From); keyID.MatchString(strings.ToUpper(text)) {
		key.From, key.ID = nil, c.keyDigits("key", text)
	}
	var fingerprints ir.Items
	for _, text := range c.Strings("fingerprint") {
		if text != "" {
			fingerprints = append(fingerprints, c.keyDigits("fingerprint", text))
		}
	}
	if fingerprints != nil {
		key.Fingerprints = fingerprints
	}
	c.Emit(key)
}
