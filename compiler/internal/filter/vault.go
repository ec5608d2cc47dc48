package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vault"
)

var vaultID = optional("vault_id", value.String("filter_default"))

var vaultFilters = table{
	"vault":   {Params: params{required("secret"), optional("salt", none), vaultID}, Run: onString(sealVault)},
	"unvault": {Params: params{required("secret"), vaultID}, Run: onString(openVault)},
}

// vaultCost is what deriving a vault's keys counts for, in bytes.
const vaultCost = 10 * vault.Iterations

func sealVault(c *jinja.Call, text string) (value.Value, error) {
	if !c.Bool("salt") {
		return nil, value.Refuse("vault with no salt would give other output on every build").WithHint("give it a salt that stays the same")
	} else if err := c.Spend(0, vaultCost); err != nil {
		return nil, err
	}
	sealed, err := vault.Seal(text, c.String("secret"), c.String("vault_id"), []byte(c.String("salt")))
	return value.String(sealed), err
}

func openVault(c *jinja.Call, text string) (value.Value, error) {
	if !vault.Is(text) {
		return c.Operand, nil
	} else if err := c.Spend(0, vaultCost); err != nil {
		return nil, err
	}
	envelope, err := vault.Parse(text)
	if err == nil {
		text, err = envelope.Open(c.String("secret"))
	}
	if err != nil {
		return nil, value.Raise("the vault cannot be opened: the secret is wrong, or the text is damaged")
	}
	return value.String(text), nil
}
